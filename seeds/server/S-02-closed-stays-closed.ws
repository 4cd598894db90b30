# Once closed, no frame, call or end of the transport has any effect.
recv close 1000
recv ping "a"
recv binary 00
recv close 1001
recv ff ff
send text "a"
send ping
send close
eof
