# A real client: text, binary, fragments, Ping, Pong and Close.
# Sent by websockets 10.4 on Python 3.11 with compression off.
# Recorded by a TCP relay on loopback: each line is one of its reads after the
# handshake, with repeats written as *N.
recv 8a8d122690b27354f5926b49e592664ef5c0778185ff0a68b0b76f04dc90819445783b71020af8cd86e75e5d659c83e7a2edb751b5e7a3f18286b2f3b08cb2f2b2714c0c8180ccb8c51981fe00c8c184b79f a0e6d4fb*50 01841cec4c687a9e2d0f00881b579f137632f1673bb51dbf8080c1c1854c898465ce4e676c0a4741
recv 888654bae4c6575280a93adf
