deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; server_max_window_bits=09"
