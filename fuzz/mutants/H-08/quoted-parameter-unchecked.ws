head add "Sec-WebSocket-Extensions: x-a; p=\"a b\""
