# On the avx512 path, one bad byte deep in a long text.
kernels avx512
recv text "a"*300 80 "a"*100
