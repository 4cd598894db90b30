head set "Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODx=="
