role client
recv ping key 01020304
