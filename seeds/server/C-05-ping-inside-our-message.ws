# A Pong goes out between our fragments, with a call inside the Ping.
send text more "a" c3
wire ping "abcdef"
read 7
send pong "mine"
read
send cont a9
