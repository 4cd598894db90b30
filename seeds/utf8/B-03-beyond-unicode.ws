# The last code point, then the next.
target utf8
recv f48fbfbf f4908080
