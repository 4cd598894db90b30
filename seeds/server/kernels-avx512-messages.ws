# On the avx512 path, long unaligned payloads both ways, with tails.
align 63
kernels avx512
wire text "a"*63 e282ac "b"*130 f09f9880*33 c3a9*17
wire binary 01020304050607*47
read 211
read
send text "a"*31 f09f9880 c3a9*150
send binary 01020304050607*47
