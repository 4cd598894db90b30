target utf8
kernels portable
recv "a"*40 ff "a"*23
