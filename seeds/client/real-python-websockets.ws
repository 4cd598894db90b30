# A real server: text, binary, fragments, Ping, Pong and Close.
# Sent by websockets 10.4 on Python 3.11 with compression off.
# Recorded by a TCP relay on loopback: each line is one of its reads after the
# handshake, with repeats written as *N.
role client
recv 810548656c6c6f81144772c3bcc39f652c20e4b896e7958c20f09f98808206000102fdfeff8100817e00c8 61626364*50 01046672616700086d656e7420e282ac800089042a3db92f
recv 8a0d61726520796f75207468657265
recv 880603e8646f6e65
