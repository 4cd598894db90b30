role client
app protocol "chat"
head add "Sec-WebSocket-Protocol: other"
