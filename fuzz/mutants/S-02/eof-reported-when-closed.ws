recv close 1000
eof
