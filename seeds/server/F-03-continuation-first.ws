# A continuation with no message before it.
recv cont "a"
