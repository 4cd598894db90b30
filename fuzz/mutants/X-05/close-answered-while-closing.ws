send close 1000
recv close 1000
