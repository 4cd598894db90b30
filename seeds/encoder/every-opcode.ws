# Each defined opcode, masked and not, with and without FIN.
target encoder
wire text more "a"
wire cont more unmasked
wire cont "b" key 00000000
wire binary ff unmasked
wire ping 70*125
wire pong key ffffffff
wire close 1000 "bye" unmasked
