recv text "ab" ff
