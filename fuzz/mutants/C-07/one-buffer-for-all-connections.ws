wire text "abcd"
read 8
connection 2
recv text "x"
connection 1
read
