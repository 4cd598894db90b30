target mask
kernels portable
recv 00*48
