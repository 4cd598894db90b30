head add "Sec-WebSocket-Extensions: x-a"
