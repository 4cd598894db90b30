# A character of the middle planes, in reads of one byte.
target utf8
wire f1808080 f3bfbfbf
read 1*8
