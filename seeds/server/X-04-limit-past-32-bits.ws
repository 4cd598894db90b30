# A limit of 2^32+1 is not 1, and a sum of just that much is accepted.
limit 4294967297
recv binary more 0001
recv cont 02 length 4294967295
