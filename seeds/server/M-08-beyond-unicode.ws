# The last code point, then the next.
recv text f48fbfbf f4908080
