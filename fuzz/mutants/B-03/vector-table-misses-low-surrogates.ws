target utf8
kernels avx2
recv edb080 "a"*32
