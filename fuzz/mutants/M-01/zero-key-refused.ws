recv binary key 00000000 "a"
