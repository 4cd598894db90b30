block 3
send text "abcd"
recv ping
unblock
