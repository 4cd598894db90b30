# The last reserved data opcode, inside a message.
recv text more "a"
recv opcode 7 more
