target pair
client send text more
client send cont "a"
