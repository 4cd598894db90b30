# Calls and replies take the keys in turn; a refused call takes none.
role client
keys 01020304 00000000 fffefdfc
send text "first"
recv ping "second"
send cont "refused"
send binary
send text more "fourth"
send cont "fifth"
recv close 1000
