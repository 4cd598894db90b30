# Every kind of call is refused after our Close.
send text "before"
send close 1001 "going away"
send text "after"
send binary 00
send ping
send pong
