# A Close body of one byte is taken and echoed.
recv opcode 8 "a"
