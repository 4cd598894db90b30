head first "Sec-WebSocket-Version: 8"
