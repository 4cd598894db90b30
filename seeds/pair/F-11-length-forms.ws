# A message in each length form, one way or the other.
target pair
client send binary 01*125
server send text "a"*126
client send text "ab"*32768
server read 4099*20
