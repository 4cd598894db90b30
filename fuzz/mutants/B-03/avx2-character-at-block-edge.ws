target utf8
kernels avx2
recv "a"*31 c3 "a"*33
