# A Close with the longest reason, a byte at a time.
wire close 1000 "r"*120 e282ac
read 1*131
