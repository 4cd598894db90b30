# A blank between a name and its colon.
head add "X-A : a"
