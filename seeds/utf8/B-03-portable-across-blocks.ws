# On the portable path, characters straddle the edges of blocks and reads.
target utf8
align 1
kernels portable
wire "a"*31 c3a9 "b"*29 e282ac "c"*60 f09f9880 "d"*126 f48fbfbf
wire 61c3a9e282acf09f988062*40
read 257
read 131*3
