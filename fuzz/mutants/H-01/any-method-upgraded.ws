head start "POST / HTTP/1.1"
