# The text is delivered as binary.
role server
on message send close
wire binary
wire text "a"
recv binary
