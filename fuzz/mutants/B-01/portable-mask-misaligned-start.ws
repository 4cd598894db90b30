target mask
kernels portable
align 1
recv 00*48
