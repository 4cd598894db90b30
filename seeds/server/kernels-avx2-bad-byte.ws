# On the avx2 path, one bad byte deep in a long text.
kernels avx2
recv text "a"*300 80 "a"*100
