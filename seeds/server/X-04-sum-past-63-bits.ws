# The sum of a message's lengths passes a limit of 2^63-1.
limit 9223372036854775807
recv binary more 00
recv cont length 9223372036854775807
