# A fragmented text that ends inside a character is delivered.
wire text more
recv cont e2
