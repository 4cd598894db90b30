role client
deflate client_max_window_bits 15
head add "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits"
