# A text that ends inside a character is delivered if its last fragment is empty.
wire text more e2
recv cont
