# A whole valid conversation, from greeting to the end of the transport.
recv text "hello"
send text "hello"
recv binary more 0001
send ping "t"
recv pong "t"
recv cont 0203
recv close 1000 "done"
eof
