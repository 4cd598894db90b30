role client
deflate client_max_window_bits 9
send text "Quick zephyrs blow" "a"*600 "Quick zephyrs blow"
