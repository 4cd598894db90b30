deflate
recv text more take 6 deflate stored c3a9
recv cont take rest
