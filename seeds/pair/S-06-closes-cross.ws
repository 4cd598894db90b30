# Both send a Close before either reads.
target pair
client send close 1001
server send close 4000 "too"
client read 1*4
server read 1*4
