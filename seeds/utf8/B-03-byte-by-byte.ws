# Characters of each width, a byte at a time.
target utf8
wire "a" c3a9 e282ac f09f9880
read 1*10
