target utf8
recv e2
recv "a"
