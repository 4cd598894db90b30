send close 1000
send text "a"
