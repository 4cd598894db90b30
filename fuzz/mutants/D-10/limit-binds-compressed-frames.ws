limit 1
deflate
recv text deflate "a"
