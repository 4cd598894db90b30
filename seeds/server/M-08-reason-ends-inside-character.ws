# A close reason that ends inside its second character.
recv close 1000 c3a9 c3
