# On the avx512 path, one bad byte deep in a long run of ASCII.
target utf8
kernels avx512
recv "a"*333 ff "a"*200
