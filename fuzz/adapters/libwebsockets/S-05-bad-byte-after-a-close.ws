# A server does not answer a Close if a bad header follows in the same read.
wire close 1000
recv 83
