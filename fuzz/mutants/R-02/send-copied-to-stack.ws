send binary "a"*8192
