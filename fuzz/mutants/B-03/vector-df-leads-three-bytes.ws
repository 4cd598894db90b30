target utf8
kernels avx2
recv "a"*200 dfbf80 "a"*200
