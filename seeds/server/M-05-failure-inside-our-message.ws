# The peer breaks a rule while our own message is unfinished.
send binary more "a"
recv cont "b"
send cont "c"
