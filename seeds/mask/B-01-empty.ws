# Nothing to mask.
target mask
recv ""
