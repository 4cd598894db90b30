# ASCII where a continuation is due, in the next read.
target utf8
recv f09f98
recv "a"*70
