# Empty messages and fragments pass both ways.
deflate
recv text deflate
recv text more take 0 deflate "a"
recv cont take rest
send text
send text "a"
