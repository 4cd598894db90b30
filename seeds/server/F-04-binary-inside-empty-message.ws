# A message is in progress though it is empty so far and a Pong came between.
recv text more
recv pong
recv binary more 00
