# A length of 2^32+5 is not 5.
recv binary 00*5 length 4294967301
