# A server takes a frame that is not masked.
recv text unmasked "a"
