recv ping unmasked
