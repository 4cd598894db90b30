head add "Connection: keep-alive"
