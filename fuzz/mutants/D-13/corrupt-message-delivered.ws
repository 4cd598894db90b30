deflate
recv binary rsv1 0600
