role client
send ping
