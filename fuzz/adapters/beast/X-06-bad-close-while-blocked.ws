# The close succeeds, and nothing tells of the bad frame.
role server
block 0
send close
recv opcode 8 "a"
