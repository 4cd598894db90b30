# On the portable path, long unaligned pieces from each position of the key.
target mask
keys 80ff017e
align 1
kernels portable
wire 00112233445566778899aabbcc*200
read 601*4
