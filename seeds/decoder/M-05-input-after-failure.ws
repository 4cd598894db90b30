# Input after a failure is ignored.
target decoder
wire binary 00
wire binary rsv2
recv binary 01
