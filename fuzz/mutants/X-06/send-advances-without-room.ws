room 0
send text more "a"
