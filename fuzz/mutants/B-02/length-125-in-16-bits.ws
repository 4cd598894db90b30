target encoder
wire binary 00*125
