# Every fragment must be masked.
recv binary more 00
recv cont 00 unmasked
