# A failure after our Close sends no second one.
send close 1000
recv text ff
