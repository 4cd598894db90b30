head set "Sec-WebSocket-Version: 13 "
