app protocol "chat"
head set "Sec-WebSocket-Protocol: chat2"
