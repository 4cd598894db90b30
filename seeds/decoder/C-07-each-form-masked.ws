# Masked frames in each length form, in uneven reads.
target decoder
wire binary 0102030405
wire binary 010203*42 key 0badf00d
wire binary 0102030405*8 length 65536 key 80ff017f
read 1*3
read 13*20
