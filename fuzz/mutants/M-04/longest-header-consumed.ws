target decoder
wire text "a"
wire text "b"
read
