wire text "abcd"
read 8
send binary "x"
read
