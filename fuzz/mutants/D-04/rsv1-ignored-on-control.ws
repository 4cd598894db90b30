deflate
recv ping rsv1
