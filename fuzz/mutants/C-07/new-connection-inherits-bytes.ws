wire text "abcd"
read 8
reopen
recv text "x"
