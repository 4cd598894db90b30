app protocol "chat"
