# It answers the first offer, which is invalid, and not the second.
role server
deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; a, permessage-deflate; server_no_context_takeover"
