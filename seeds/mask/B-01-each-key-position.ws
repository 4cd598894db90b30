# Short pieces start at each position of the key.
target mask
keys 01020408
wire 00112233445566778899aabbccddeeff*2
read 1*4
read 3*4
read 7
