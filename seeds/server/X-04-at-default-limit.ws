# A header that declares just the default limit.
recv binary 00 length 16777216
