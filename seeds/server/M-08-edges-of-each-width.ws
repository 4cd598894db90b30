# The first and last character of each width, and those around the surrogates.
recv text 00 7f c280 dfbf e0a080 ed9fbf ee8080 efbfbf f0908080 f48fbfbf
