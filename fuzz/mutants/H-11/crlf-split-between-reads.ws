head tail 1
