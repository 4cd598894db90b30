# A limit of zero lets only empty messages through.
limit 0
recv text more
recv cont
recv binary 00
