head set "Sec-WebSocket-Key: " 41*100
