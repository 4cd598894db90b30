target decoder
role client
recv c1 81 00
