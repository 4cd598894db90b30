# Calls and replies with little room, on unaligned reads.
target pair
keys 0badf00d
room 1
align 3
client send ping "abc"
server send ping
client send text "0123456789"*10
server read 9*4
server send close 1000
