# The decoder knows nothing of messages, UTF-8 or close codes.
target decoder
recv cont "a"
recv text more ff
recv binary 00
recv close 1005 ff
recv ping "after"
