# A real server: text, binary, fragments, Ping, Pong and Close.
# Sent by ws 8.11.0 on Node.js 20.20.2 with compression off.
# Recorded by a TCP relay on loopback: each line is one of its reads after the
# handshake, with repeats written as *N.
role client
recv 810548656c6c6f81144772c3bcc39f652c20e4b896e7958c20f09f98808206000102fdfeff
recv 8100
recv 817e00c8 61626364*50
recv 010466726167
recv 89076265747765656e80086d656e7420e282ac
recv 8a0d61726520796f75207468657265
recv 880603e8646f6e65
