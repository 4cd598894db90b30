# A bad Close is answered although a Close is sent already.
send close
recv opcode 8 "a"
