# Reads end after one, two and three bytes of the key's cycle.
wire binary 000102030405060708090a0b0c0d0e0f key 10204080
read 7
read 1
read 1
read 2
read 3
