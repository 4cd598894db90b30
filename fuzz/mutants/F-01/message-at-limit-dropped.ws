limit 3
recv text "abc"
