# A Close body of one byte is taken as an empty one.
recv opcode 8 "a"
