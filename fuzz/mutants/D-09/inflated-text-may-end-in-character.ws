deflate
recv text deflate c3
