# Unmasked frames in each length form, in uneven reads.
target decoder
role client
wire ping
wire text "abc"*42
wire binary 0102030405*8 length 65536
read 3*3
read 11*20
