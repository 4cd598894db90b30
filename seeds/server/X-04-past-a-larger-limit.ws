# For a library that cannot be given a limit as small as a control frame.
limit 1024
recv binary 00*1024
recv binary more 00*1000
recv cont 00*25
