# The last length of the 7-bit form and the first two of the 16-bit form.
recv binary ab*125
recv text "a"*126
recv binary cd*127
