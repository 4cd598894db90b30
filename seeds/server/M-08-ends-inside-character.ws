# A whole character, then a message that ends inside one.
recv text e282ac
recv text e282
