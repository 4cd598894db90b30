role client
app protocol "chat"
head set "Sec-WebSocket-Protocol: Chat"
