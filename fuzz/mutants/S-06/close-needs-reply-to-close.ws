target pair
client send close 1000
server send close 1001
