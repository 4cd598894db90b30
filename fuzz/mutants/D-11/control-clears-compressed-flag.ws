deflate
recv text more take 1 deflate "a"
recv ping
recv cont take rest
