# The accept value is of the key, less the blanks around it.
head set "Sec-WebSocket-Key:   +/+/+/+/+/+/+/+/+/+/+w== "
