send close 1000
eof
