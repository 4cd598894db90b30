role client
handshake
