# The limit is on messages, so a Ping passes whatever it is.
limit 0
recv ping "a"
