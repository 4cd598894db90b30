head set "Upgrade: websockets"
