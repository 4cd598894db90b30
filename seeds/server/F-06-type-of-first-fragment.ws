# Fragmented messages of either type in turn; only text is checked as UTF-8.
recv binary more ff
recv cont fe
recv text more "a"
recv cont "b"
recv binary more "c"
recv cont 80
