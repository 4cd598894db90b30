# One character spread over four fragments.
recv text more f0
recv cont more 9f
recv cont more 98
recv cont 80
