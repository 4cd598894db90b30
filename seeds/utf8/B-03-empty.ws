# The empty text.
target utf8
recv ""
