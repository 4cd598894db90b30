deflate
recv text deflate "a"
recv text more "b"
recv cont "c"
