deflate
recv binary rsv1 000900f6ff61
