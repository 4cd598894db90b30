# A real browser: a long message that it fragments itself, and an empty Close.
# Sent by Chromium 156.0.8078.159 with compression off.
# Recorded by a TCP relay on loopback: each line is one of its reads after the
# handshake, with repeats written as *N.
recv 8a8da16412d7c01677f7d80b67f7d50c77a5c4
recv 01ff000000000001ffb8aaa042c3 cbc221a7*31996 cbc2
recv 21a7cbc2*753 21a7
recv 80fe03e8694e0d84 082c6ee0*250
recv 888078fd4133
