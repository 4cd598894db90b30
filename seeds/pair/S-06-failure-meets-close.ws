# One side fails on the limit while the other closes.
target pair
limit 1
client send binary 0001
client send close 1000
server read 2
client read
