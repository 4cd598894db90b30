target mask
kernels avx2
align 1
recv 00*96
