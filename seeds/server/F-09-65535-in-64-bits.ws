# The longest length that is too short for the 64-bit form.
recv binary length 65535 form 64
