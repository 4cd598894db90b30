# A masked frame, then an unmasked one.
recv text "a"
recv text "a" unmasked
