# The least character of four bytes, then an overlong one.
target utf8
recv f0908080 f08fbfbf
