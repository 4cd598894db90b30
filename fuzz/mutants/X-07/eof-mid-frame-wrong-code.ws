recv 81
eof
