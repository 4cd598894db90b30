# A header that declares one byte more than the default limit.
recv binary length 16777217
