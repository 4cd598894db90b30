deflate
recv text deflate "a" match 258 1*127 "b" match 3 32768
