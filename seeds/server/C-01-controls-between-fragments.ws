# A Ping and a Pong between fragments leave the message alone.
recv text more "a"
recv ping ff00
recv cont more "b"
recv pong fe
recv cont "c"
