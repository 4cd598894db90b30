deflate
send text more "a"
send cont "b"
