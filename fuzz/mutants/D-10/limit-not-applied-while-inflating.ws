limit 20
deflate
recv text deflate "a" match 20 1
