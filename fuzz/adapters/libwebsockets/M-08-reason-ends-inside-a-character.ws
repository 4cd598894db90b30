# A close reason that ends inside a character is taken and echoed.
recv close 1000 c3
