send close 1000
recv ping "a"
