role client
send text "abcd"
