role client
app protocol "chat"
app protocol "echo"
