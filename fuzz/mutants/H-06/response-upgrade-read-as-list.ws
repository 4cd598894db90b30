role client
head set "Upgrade: h2c, websocket"
