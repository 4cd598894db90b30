deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; x"
