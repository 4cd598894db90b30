target encoder
wire binary length 65535
