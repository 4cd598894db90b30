# Only a GET is upgraded, and no frame is acted on.
head start "POST {path} HTTP/1.1"
recv ping "a"
