target utf8
kernels avx512
recv "a"*200 ff "a"*55
