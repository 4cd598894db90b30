recv text ff
