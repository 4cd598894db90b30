# The last length of the 16-bit form and the first of the 64-bit form.
recv binary 010203*21845
recv text "abcd"*16384
