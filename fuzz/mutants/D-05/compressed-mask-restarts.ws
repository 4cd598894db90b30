deflate
wire text key 01020304 deflate "abc"
read 7
read
