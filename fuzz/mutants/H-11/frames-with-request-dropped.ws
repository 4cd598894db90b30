head joined
recv text "a"
