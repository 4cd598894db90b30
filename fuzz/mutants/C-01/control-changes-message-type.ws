recv text more "a"
recv ping
recv cont "b"
