target decoder
wire binary "abcdef"
read 7
read
