# A parameter with no value is overlooked if a comma follows it.
role server
deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; a, b"
