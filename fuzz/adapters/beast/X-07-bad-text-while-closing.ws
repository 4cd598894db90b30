# After bad text, neither the read nor the close completes.
role client
wire text 80 length 65536
read 10
send close
read
eof
