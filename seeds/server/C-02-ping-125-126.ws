# The longest Ping, then one a byte longer.
recv ping 70*125
recv ping 70*126
