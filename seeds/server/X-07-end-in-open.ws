# The transport ends between frames.
recv text "a"
eof
send text "b"
recv text "c"
eof
