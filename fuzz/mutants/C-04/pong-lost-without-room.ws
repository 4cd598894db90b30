room 2
recv ping "abc"
