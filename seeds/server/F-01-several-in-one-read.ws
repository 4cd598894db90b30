# Short frames with different keys share a read.
wire text "a" key 01020304
wire binary ff key a1b2c3d4
wire text key ffffffff
recv text "bcdef" key 00000000
