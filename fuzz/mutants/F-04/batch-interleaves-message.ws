room 3
recv text more "a"
recv binary "b"*16
