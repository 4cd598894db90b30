# Empty fragments at the start, in the middle and at the end.
recv binary more
recv cont more 01
recv cont more
recv cont more 02
recv cont
recv text more
recv cont
