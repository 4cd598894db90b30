# Messages of just the limit, then of one byte more.
limit 10
recv binary 00*10
recv text "a"*10
recv binary 00*11
