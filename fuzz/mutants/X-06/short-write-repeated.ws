block 3
send text "abcd"
unblock
