recv text more e282
recv ping
recv cont ac
