# A client takes a frame that is masked.
role client
recv text key 00000000 "a"
