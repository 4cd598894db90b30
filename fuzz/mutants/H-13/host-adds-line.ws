role client
app host "localhost:81" 0d0a "Injected"
