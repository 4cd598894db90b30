deflate
send text "a"
