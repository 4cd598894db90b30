# On the portable path, one bad byte deep in a long text.
kernels portable
recv text "a"*300 80 "a"*100
