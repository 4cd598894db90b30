role client
deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; client_no_context_takeover"
