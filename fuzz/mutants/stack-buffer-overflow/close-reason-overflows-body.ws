send close 1000 "a"*124
