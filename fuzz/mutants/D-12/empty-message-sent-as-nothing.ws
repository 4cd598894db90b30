deflate
send text
