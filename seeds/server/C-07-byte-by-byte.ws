# Every kind of frame, a byte at a time.
wire text more "h" c3
wire ping "p"
wire cont a9
wire binary 5a*126
wire pong
wire close 1000 "bye"
read 1*200
