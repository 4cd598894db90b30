# A server checks a Pong as a part of the text around it.
recv text more e2
recv pong "a"
recv cont 82ac
