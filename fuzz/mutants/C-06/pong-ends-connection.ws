recv pong
recv text "a"
