head add "Sec-WebSocket-Extensions: x-a; p= 1"
