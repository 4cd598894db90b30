# A message of just the limit arrives; a longer one ends the connection.
target pair
limit 4
client send text more "ab"
client send cont "cd"
server send binary 00*4
client send text "abcde"
client send text "a"
