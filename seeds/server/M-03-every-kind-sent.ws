# Every kind of frame that an endpoint sends, replies included.
send text "a"
send binary more 00
send ping "b"
send cont 01
send pong "c"
recv ping "d"
send close 1000 "e"
