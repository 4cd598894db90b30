# Whole messages cross in both directions.
target pair
client send text "question"
server read
server send binary 00ff
server send text
client read
