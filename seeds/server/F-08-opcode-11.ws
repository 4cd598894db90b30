# The last defined control opcode, then the first reserved one.
recv opcode 10
recv opcode 11
