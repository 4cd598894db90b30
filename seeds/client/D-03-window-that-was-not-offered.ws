# The answer limits a window that the client did not offer to limit.
role client
deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits=10"
