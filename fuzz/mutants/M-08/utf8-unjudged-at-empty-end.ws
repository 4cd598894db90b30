recv text more e282
recv cont
