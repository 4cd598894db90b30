# A real client: text, binary, fragments, Ping, Pong and Close.
# Sent by ws 8.11.0 on Node.js 20.20.2 with compression off.
# Recorded by a TCP relay on loopback: each line is one of its reads after the
# handshake, with repeats written as *N.
recv 8185025e22874a3b4eeb6d
recv 819429116cc66e63af7aea8e09ea09f5d450ce84e0e6d98ef446828692c8b61a92c9b4e76c3781802a14bdc681fe00c8ab2d5a0f ca4f396b*50 0184b386ed11d5f48c7689871f66aec07d03dab77a03c08088040f2169696a4f1d24eda3c5
recv 8a8d7dd6a9f31ca4ccd304b9dcd309becc8118
recv 8886945fb0c897b7d4a7fa3a
