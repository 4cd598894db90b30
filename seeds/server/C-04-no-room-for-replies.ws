# Replies wait for room in the output buffer and are not lost.
room 0
wire ping "abc"
wire ping
recv close 1000
