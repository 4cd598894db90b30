# A Close one byte too long.
recv close 1000 "r"*124
