# Control frames between the bytes of one character.
wire text more f09f
wire ping 80
wire cont more 98
wire pong "p"
recv cont 80
