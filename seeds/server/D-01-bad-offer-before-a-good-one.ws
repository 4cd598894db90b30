# The first offer has a window of 7 bits, so the second is taken.
deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; server_max_window_bits=7, permessage-deflate; client_max_window_bits"
recv text deflate "hi"
