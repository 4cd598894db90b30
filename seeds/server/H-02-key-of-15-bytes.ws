# A key that is base64, but of too few bytes.
head set "Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0O"
