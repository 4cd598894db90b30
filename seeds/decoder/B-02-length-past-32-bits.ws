# A length of 2^32 is decoded whole.
target decoder
recv binary 00010203 length 4294967296
