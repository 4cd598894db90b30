head drop "Upgrade"
head add "X-A: a" 0d "Upgrade: websocket"
