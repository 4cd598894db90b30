# The Close of a failure waits for room, inside our own message.
room 3
send text more "a"
recv cont
