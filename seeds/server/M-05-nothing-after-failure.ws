# After a failure and its Close, input and calls have no effect.
wire opcode 4
wire ping "a"
recv text "b"
send text "c"
recv close 1000
eof
