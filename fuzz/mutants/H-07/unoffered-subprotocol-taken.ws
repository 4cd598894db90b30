role client
head set "Sec-WebSocket-Protocol: chat"
