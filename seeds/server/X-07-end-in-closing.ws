# The transport ends before our Close is answered.
send close 1000
eof
