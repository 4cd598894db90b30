role client
recv 89
recv 00
