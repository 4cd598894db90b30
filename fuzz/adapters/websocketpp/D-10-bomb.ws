# It inflates a whole frame before it looks at the limit.
role server
limit 2928
deflate
wire text more take 2928 deflate dynamic "a" match 258 1*8512
recv cont take rest
