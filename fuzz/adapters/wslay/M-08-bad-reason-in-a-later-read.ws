# A bad close reason is taken, and echoed, if it comes in a later read.
wire close 1000 ff
read 8
read
