recv cont "a"
