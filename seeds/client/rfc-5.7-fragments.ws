# RFC 6455, 5.7: an unmasked text message in two fragments.
role client
recv 01 03 48656c
recv 80 02 6c6f
