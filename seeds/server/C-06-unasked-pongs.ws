# Pongs that nobody asked for, in open and in closing.
recv pong
recv pong "abc"
recv text "a"
send close
recv pong ff
