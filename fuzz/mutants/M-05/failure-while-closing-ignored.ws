send close 1000
recv text rsv1
