# The first and last character of each range of lead bytes.
target utf8
recv 00 7f c280 dfbf e0a080 e0bfbf e18080 ecbfbf ed8080 ed9fbf ee8080 efbfbf
recv f0908080 f0bfbfbf f1808080 f3bfbfbf f4808080 f48fbfbf
