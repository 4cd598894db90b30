# The zero key changes nothing.
target mask
keys 00000000
recv 00ff807f*20
