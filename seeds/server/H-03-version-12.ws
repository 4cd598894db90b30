# The refusal of another version names the one that is spoken.
head set "Sec-WebSocket-Version: 12"
