send close 1000
send close 1001
