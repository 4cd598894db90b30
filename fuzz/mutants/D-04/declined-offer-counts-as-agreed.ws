role client
deflate
head drop "Sec-WebSocket-Extensions"
recv text deflate "a"
