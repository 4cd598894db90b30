# Only a 101 opens the connection.
role client
head start "HTTP/1.1 200 OK"
