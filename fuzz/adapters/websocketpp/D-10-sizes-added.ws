# It adds a frame's compressed size to what it has inflated so far.
role server
limit 260
deflate
recv binary more take 4 deflate fixed "x" match 258 1 stored stored
recv cont take rest
