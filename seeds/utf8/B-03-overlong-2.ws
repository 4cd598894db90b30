# The least character of two bytes, then an overlong one.
target utf8
recv c280 c1bf
