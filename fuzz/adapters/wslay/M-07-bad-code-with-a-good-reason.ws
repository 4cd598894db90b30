# The same misreading answers a bad close code with 1007.
wire close 999 e282ac
read 8
read
