# If that code is 1006, the first Close seems never to have come.
role client
wire close 1000
recv close 1006
