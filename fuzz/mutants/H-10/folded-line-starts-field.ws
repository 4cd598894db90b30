head drop "Upgrade"
head add " Upgrade: websocket"
