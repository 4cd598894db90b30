# RFC 6455, 5.7: 256 bytes in one unmasked binary frame.
role client
recv 82 7e 0100 00010203*64
