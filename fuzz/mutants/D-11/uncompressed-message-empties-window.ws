deflate
recv text deflate "abc"
recv text "d"
recv text deflate match 3 3
