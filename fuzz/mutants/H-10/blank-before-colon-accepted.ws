head add "X-A : a"
