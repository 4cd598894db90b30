role client
head set "Sec-WebSocket-Accept: {accept-case}"
