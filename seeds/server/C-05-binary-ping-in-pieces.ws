# A Pong echoes a payload that is not text and came in pieces.
wire ping 00ff80fe7f*25
read 7*19
recv ping 01
