head set "Sec-WebSocket-Version: 130"
