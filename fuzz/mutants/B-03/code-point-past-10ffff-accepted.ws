target utf8
recv f4908080
