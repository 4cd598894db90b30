# RFC 6455, 5.7: 64 KiB in one unmasked binary frame.
role client
recv 82 7f 0000000000010000 00010203*16384
