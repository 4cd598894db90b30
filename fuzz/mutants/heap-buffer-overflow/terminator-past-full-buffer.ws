recv text "a"*32768
