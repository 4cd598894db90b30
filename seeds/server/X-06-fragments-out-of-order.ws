# Calls that would break the order of fragments are refused and change nothing.
send cont "a"
send text more "b"
send text "c"
send binary more 00
send cont more
send cont "d"
send cont "e"
send binary ff
