# A server refuses a bad close code, but delivers a message that follows it.
wire close 999
recv text "a"
