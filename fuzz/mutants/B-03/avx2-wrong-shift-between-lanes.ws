target utf8
kernels avx2
recv "a"*78 f09f98 "a"*100
