head add "X-A: " 61*20000
head add "Sec-WebSocket-Key: a"
