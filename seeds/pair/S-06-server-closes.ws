# The server closes with an empty Close while a message is on its way to it.
target pair
client send text "in flight"
server send close
