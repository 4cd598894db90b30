role client
app origin "a" 0d0a "Injected"
