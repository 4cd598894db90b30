# The server speaks only the second of two offers.
app protocol "chat"
head set "Sec-WebSocket-Protocol: other, chat"
