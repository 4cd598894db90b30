target encoder
wire binary length 4294967296
