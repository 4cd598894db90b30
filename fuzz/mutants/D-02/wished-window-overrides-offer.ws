deflate server_max_window_bits 12
head add "Sec-WebSocket-Extensions: permessage-deflate; server_max_window_bits=10"
