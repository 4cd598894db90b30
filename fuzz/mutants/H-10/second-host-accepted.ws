head add "Host: localhost"
