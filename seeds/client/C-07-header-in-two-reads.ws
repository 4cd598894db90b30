# The shortest frame, cut in two.
role client
recv 89
recv 00
