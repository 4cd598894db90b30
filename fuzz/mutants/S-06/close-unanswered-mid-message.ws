target pair
server send text more "a"
client send close 1000
