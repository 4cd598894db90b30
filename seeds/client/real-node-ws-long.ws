# A real server: a message with a 64-bit length, and an empty Close.
# Sent by ws 8.11.0 on Node.js 20.20.2 with compression off.
# Recorded by a TCP relay on loopback: each line is one of its reads after the
# handshake, with repeats written as *N.
role client
recv 827f0000000000010000 07070707*16381 0707
recv 070707070707070707078800
