room 3
recv text "a"*20 ff
