head first "Connection: keep-alive"
