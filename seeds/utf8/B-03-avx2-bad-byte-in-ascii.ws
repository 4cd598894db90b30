# On the avx2 path, one bad byte deep in a long run of ASCII.
target utf8
kernels avx2
recv "a"*333 ff "a"*200
