# RFC 6455, 5.7: an unmasked text message in one frame, and the same sent masked.
role client
recv 81 05 48656c6c6f
send text "Hello"
