# The character before the surrogates, then the first of them.
target utf8
recv ed9fbf eda080
