deflate server_no_context_takeover
send text "Quick zephyrs blow"
send text "Quick zephyrs blow"
