# The literals are UTF-8, but what they inflate to is not.
deflate
recv text deflate c3a9 match 3 1
