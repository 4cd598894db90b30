recv text more "a"
recv cont rsv1 "b"
