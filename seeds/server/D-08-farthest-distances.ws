# A match reaches to the edge of the window, and a reply is tempted past it.
deflate server_max_window_bits 9
recv text deflate "a" match 258 1*127 "b" match 3 32768
send text "Quick zephyrs blow" "a"*600 "Quick zephyrs blow"
