role client
recv text more "a"
recv 0000*128
