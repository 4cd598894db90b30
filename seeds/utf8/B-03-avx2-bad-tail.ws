# On the avx2 path, a surrogate in the tail after whole blocks.
target utf8
align 31
kernels avx2
recv e282ac*86 eda080
