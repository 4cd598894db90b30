# A client tells the code of a second Close in the same read.
role client
wire close 1000
recv close 1001
