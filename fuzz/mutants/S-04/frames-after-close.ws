wire close 1000
wire text "a"
wire ping
read
