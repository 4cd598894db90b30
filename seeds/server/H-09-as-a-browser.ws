# A list in Connection, another case, and an unknown field.
head set "connection: keep-alive, Upgrade"
head add "X-A: a"
