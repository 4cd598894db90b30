# Reads end inside the longest header.
wire binary 00*4 length 65536
read 3*5
