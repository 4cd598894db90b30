# The first lead byte above those in use.
target utf8
recv "a" f5808080
