# On the avx512 path, a block ends inside a character and ASCII follows.
target utf8
kernels avx512
recv c3a9*62 "a" f09f98 "a"*128
