recv text rsv3 "a"
