target mask
kernels avx2
recv 00*33
