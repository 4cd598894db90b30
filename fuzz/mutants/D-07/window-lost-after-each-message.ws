deflate
recv text deflate "abc"
recv text deflate match 3 3
