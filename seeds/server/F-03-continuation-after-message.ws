# One continuation ends a message; the next has none to continue.
recv text more "a"
recv cont "b"
recv cont more "c"
