deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; server_no_context_takeover, permessage-deflate"
