role client
head add "Sec-WebSocket-Accept: {accept-other}"
