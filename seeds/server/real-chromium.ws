# A real browser: text, binary, Pong and Close.
# Sent by Chromium 156.0.8078.159 with compression off.
# Recorded by a TCP relay on loopback: each line is one of its reads after the
# handshake, with repeats written as *N.
recv 8a8d0e67948e6f15f1ae7708e1ae7a0ff1fc6b
recv 8185f9a32bdfb1c647b396
recv 81941d63b6955a117529defcd3b93d870e03faf63ab5edfc2e15
recv 8286ef3b7169ef3a739411c4
recv 8180c6356f5281fe00c8c9d5fe49 a8b79d2d*50
recv 88865371fa1350999e7c3d14
