target decoder
wire binary key 01020304 "ab"
wire binary key 0a0b0c0d "cd"
read
