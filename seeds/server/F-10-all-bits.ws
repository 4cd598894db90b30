# A length of 2^64-1 breaks this rule before it passes the limit.
recv text length 18446744073709551615
