limit 10
recv binary more 00*6
recv cont 00*5
