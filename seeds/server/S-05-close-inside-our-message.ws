# The peer's Close comes while our own message is unfinished.
send text more "a"
recv close 1001
send cont "b"
