target mask
kernels avx512
align 1
recv 00*128
