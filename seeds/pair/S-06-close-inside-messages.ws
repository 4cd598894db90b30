# A Close comes while both sides have a message unfinished.
target pair
server send text more "a"
client send binary more "b"
client send close 1000
