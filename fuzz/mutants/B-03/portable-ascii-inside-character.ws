target utf8
kernels portable
recv "a"*7 c3 "a"*8 a9 "a"
