recv opcode 11
