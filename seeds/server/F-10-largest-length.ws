# A length of 2^63-1 is accepted where the limit allows it.
limit 18446744073709551615
recv binary 000102 length 9223372036854775807
