target decoder
recv binary length 4294967301 "abcde"
