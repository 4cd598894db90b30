recv text more
recv text "a"
