# A client must do without its context, whether or not it offered to.
role client
deflate
head add "Sec-WebSocket-Extensions: permessage-deflate; client_no_context_takeover"
send text "Quick zephyrs blow"
send text "Quick zephyrs blow"
