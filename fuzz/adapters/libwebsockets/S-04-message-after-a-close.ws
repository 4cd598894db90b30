# A server delivers a message that follows a Close in the same read.
wire close 1000
recv text "a"
