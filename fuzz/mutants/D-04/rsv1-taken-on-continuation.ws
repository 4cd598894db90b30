deflate
recv text more take 1 deflate "a"
recv cont rsv1 take rest
