head set "Upgrade: WebSocket"
