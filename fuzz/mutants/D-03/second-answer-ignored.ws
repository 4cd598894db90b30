role client
deflate
head add "Sec-WebSocket-Extensions: permessage-deflate, permessage-deflate"
