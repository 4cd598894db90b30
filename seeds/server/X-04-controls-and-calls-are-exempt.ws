# The limit binds neither control frames nor what we send.
limit 2
recv text more "a"
recv ping "longer"
recv cont "b"
send text "longer"
recv close 1000 "longer"
