# A length of 2^63-1 is encoded, and anything longer refused.
target encoder
wire binary length 9223372036854775807
wire binary length 9223372036854775808
wire text length 18446744073709551615 unmasked
