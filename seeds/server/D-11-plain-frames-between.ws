# A Ping and an uncompressed message leave the window alone.
deflate
recv text more take 2 deflate "abc"
recv ping
recv cont take rest
recv text "d"
recv text deflate match 3 3
