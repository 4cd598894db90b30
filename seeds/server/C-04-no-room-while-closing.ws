# After our Close, a Pong finds no room, and the state must not move.
room 0
send close 1000
recv ping "a"
send text "late"
recv close 1000
