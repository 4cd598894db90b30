target utf8
kernels avx512
recv "a"*127 c3 "a"
