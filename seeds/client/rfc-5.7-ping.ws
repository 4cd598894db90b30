# RFC 6455, 5.7: an unmasked Ping, which gets a masked Pong.
role client
recv 89 05 48656c6c6f
