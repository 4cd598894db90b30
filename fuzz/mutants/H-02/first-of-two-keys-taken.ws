head add "Sec-WebSocket-Key: a"
