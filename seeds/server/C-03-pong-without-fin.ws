# A Pong without FIN inside a message.
recv binary more 00
recv pong more
