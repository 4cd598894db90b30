# A request with a query, an origin and two subprotocols.
role client
app path "/a?b"
app origin "http://localhost"
app protocol "chat"
app protocol "echo"
send text "hi"
