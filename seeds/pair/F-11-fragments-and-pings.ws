# Fragments with Pings between them, in small reads.
target pair
client send text more "a" e2
server send ping "s"
client read 1*3
client send cont more 82
client send ping "c"
server read 3*5
client send cont ac
server send binary more
server send cont 01
