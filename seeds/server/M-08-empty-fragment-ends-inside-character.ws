# An empty last fragment leaves a character unfinished.
recv text more e282
recv cont
