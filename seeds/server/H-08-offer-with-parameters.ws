# An offer of two extensions, which the server may pass over.
head add "Sec-WebSocket-Extensions: x-a ; p = \"1\", x-b; q"
