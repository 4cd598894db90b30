# Refused calls leave no trace in the stream.
target pair
server send cont "a"
server send text more c3
server send binary 00
server send cont "a"
server send cont a9
client send ping 00*126
client send text "b"
