limit 4
recv binary more "ab"
recv cont "c"
recv binary "def"
