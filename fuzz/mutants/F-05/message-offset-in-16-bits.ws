recv binary more "a"*65536
recv cont "b"
