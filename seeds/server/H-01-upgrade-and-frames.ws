# A valid request, and then a message and a Close.
handshake
recv text "hi"
recv close 1000
