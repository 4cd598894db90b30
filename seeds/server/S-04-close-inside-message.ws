# The peer's Close interrupts a message, which is never delivered.
wire text more "a" e2
wire close 1001 "bye"
recv cont 82ac
