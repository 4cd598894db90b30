role client
app protocol "chat"
app protocol "echo" 0d0a "Injected"
