head start "GET / HTTP/1.0"
