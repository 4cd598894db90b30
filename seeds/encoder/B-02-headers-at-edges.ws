# Headers alone, on both sides of each edge of a length.
target encoder
role client
wire binary length 0
wire binary length 125
wire binary length 126
wire binary length 127
wire binary length 255
wire binary length 256
wire binary length 65535
wire binary length 65536
wire binary length 4294967295
wire binary length 4294967296
