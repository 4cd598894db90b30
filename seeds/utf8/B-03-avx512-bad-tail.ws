# On the avx512 path, a surrogate in the tail after whole blocks.
target utf8
align 63
kernels avx512
recv e282ac*86 eda080
