role client
wire binary
read 1*2
