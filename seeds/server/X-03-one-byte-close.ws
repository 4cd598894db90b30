# A Close with half a code.
recv opcode 8 03
