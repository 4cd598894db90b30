# Frames that share a read with the peer's Close are dropped.
wire text "before"
wire close 1000
wire text "after"
recv ping "after"
