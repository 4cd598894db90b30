role client
head joined
recv text "a"
