# On the avx2 path, long unaligned pieces from each position of the key.
target mask
keys 80ff017e
align 31
kernels avx2
wire 00112233445566778899aabbcc*200
read 601*4
