deflate
recv text deflate ff
