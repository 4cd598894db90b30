room 0
send close 1000
recv ping "a"
