recv text more "a"
recv cont more
recv cont "b"
