send close 1000 "bye"
