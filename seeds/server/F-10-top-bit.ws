# A length of 2^63 fails under any limit.
limit 18446744073709551615
recv binary length 9223372036854775808
