# The server names a subprotocol that was not offered.
role client
app protocol "chat"
head set "Sec-WebSocket-Protocol: other"
