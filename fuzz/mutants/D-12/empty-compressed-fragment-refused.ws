deflate
recv text more take 0 deflate "a"
recv cont take rest
