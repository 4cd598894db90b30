# A control frame starts no message.
recv ping "a"
recv cont
