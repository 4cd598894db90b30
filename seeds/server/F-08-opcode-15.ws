# The last reserved control opcode.
recv opcode 15 "a"
