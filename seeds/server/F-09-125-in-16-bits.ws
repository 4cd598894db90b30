# The 16-bit form holds 126 but not 125.
recv binary 00*126 form 16
recv binary 00*125 form 16
