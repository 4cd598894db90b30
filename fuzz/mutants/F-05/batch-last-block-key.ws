room 3
recv binary "a"*17
