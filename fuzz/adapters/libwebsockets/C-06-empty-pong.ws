# A server does not report an empty Pong.
recv pong
