send text more "a"
send close 1000
send cont "b"
