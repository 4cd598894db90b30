# It reads the parameters only as far as they are well formed.
role server
deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; a@"
