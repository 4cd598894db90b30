# Only the first frame of a message may have RSV1.
deflate
recv text more take 2 deflate "hi"
recv cont rsv1 take rest
