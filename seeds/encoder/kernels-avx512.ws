# On the avx512 path, unaligned payloads around each block size.
target encoder
align 63
kernels avx512
wire binary 010203*2
wire binary 010203*5
wire binary 010203*11
wire binary 010203*21
wire binary 010203*43
wire binary 010203*173
