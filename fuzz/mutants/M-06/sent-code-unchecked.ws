send close 1006
