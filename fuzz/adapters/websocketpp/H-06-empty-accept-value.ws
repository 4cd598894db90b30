# An empty field before the right one is overlooked.
role client
head set "Sec-WebSocket-Accept: "
head add "Sec-WebSocket-Accept: {accept}"
