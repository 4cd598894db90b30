# The server closes when it has read half of the client's Close.
target pair
client send close 1000 "bye"
server read 7
server send close 1011
server read
