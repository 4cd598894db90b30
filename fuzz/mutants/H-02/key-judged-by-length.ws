head set "Sec-WebSocket-Key: !!!!!!!!!!!!!!!!!!!!!!=="
