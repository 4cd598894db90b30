# The client closes and the server answers.
target pair
client send close 1000 "bye"
server read
client read
