recv text more "a"
recv pong
recv cont "b"
