# An empty continuation in the 64-bit form.
recv text more "a"
recv cont form 64
