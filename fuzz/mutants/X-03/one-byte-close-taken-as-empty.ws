recv opcode 8 03
