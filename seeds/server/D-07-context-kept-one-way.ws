# The client may refer to its last message, and the server may not.
deflate server_no_context_takeover
recv text deflate "Quick zephyrs blow"
recv text deflate match 18 18
send text "Quick zephyrs blow"
send text "Quick zephyrs blow"
