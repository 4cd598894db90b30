# Even an empty control frame must be masked.
recv ping unmasked
