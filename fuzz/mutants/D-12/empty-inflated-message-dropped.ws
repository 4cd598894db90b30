deflate
recv text deflate
