# A Ping with, then without, FIN.
recv ping "a"
recv ping more "a"
