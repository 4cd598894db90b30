# RFC 6455, 5.7: the frames of its examples.
target encoder
wire text "Hello" unmasked
wire text "Hello" key 37fa213d
wire text more "Hel" unmasked
wire cont "lo" unmasked
wire ping "Hello" unmasked
wire pong "Hello" key 37fa213d
wire binary 00*256 unmasked
wire binary length 65536 unmasked
