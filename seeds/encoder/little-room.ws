# Frames and headers that just fit the room, and just do not.
target encoder
room 9
wire text "abc"
wire text "abcd"
wire text "abcdefg" unmasked
wire text "abcdefgh" unmasked
wire binary length 126
wire binary length 65536 unmasked
