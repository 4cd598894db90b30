# The last defined data opcode, then the first reserved one.
recv opcode 2 "a"
recv opcode 3 "a"
