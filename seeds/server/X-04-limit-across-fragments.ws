# The limit binds the sum of a message's fragments.
limit 10
recv text more "a"*6
recv cont "b"*4
recv text more "a"*6
recv cont more "b"*5
