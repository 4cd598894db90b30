# Not even the shortest frame fits.
target encoder
room 0
wire ping unmasked
wire text "a"
