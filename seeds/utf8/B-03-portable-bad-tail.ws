# On the portable path, a surrogate in the tail after whole blocks.
target utf8
align 1
kernels portable
recv e282ac*86 eda080
