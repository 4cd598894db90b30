recv text more "a"
recv cont
