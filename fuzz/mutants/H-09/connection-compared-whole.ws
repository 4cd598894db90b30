head set "Connection: keep-alive, Upgrade"
