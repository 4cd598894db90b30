head set "sec-websocket-key: AAECAwQFBgcICQoLDA0ODw=="
