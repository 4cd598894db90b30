recv text more "a"
recv cont "b"
recv text "c"
