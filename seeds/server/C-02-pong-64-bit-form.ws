# The longest Pong, then one in the 64-bit form.
recv pong 70*125
recv pong length 65536
