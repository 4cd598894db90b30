# Pings cross both Closes, inside unfinished messages.
target pair
client send text more "a"
server send binary more 00
client send ping "c"
server send ping "s"
server send close 1012
client send close 3000
server read 14
client read 6
