# Control payloads of 126 bytes are refused, and of 125 sent.
send ping 00*126
send ping 00*125
send pong 00*126
send pong 00*125
send close 1000 "r"*124
send close 1000 "r"*123
