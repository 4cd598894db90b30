target utf8
kernels avx2
recv "a"*64 ff "a"
