role client
app path "/" 0d0a "Injected"
