room 4
recv ping "abc"
