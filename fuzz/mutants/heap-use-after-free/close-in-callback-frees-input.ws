on message send close
wire text "first"
wire text "second"
read
