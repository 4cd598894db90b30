# On the portable path, one bad byte deep in a long run of ASCII.
target utf8
kernels portable
recv "a"*333 ff "a"*200
