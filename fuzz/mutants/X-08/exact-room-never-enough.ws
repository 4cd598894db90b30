room 0
send text "a"
