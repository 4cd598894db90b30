# A good close reason is answered with 1007 if a read begins with a character of
# three bytes.
wire close 1000 e282ac
read 8
read
