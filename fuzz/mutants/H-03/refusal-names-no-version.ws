head set "Sec-WebSocket-Version: 8"
