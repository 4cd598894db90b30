# No block has the type 3.
deflate
recv binary rsv1 0600
