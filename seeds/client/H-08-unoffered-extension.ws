# The server names an extension that was not offered.
role client
head add "Sec-WebSocket-Extensions: x-a"
