target utf8
kernels portable
align 1
recv "a"*8
