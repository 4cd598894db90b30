role client
head start "HTTP/1.1 200 OK"
