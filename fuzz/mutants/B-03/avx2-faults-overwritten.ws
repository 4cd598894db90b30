target utf8
kernels avx2
recv "a"*40 ff "a"*87
