# The least character of three bytes, then an overlong one.
target utf8
recv e0a080 e09fbf
