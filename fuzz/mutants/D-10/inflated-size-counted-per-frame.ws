limit 300
deflate
recv text more take 4 deflate "a" match 200 1 "b" match 200 1
recv cont take rest
