role client
recv 8200*128
