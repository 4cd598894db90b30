wire binary "a"*1600000
read 524288*9
