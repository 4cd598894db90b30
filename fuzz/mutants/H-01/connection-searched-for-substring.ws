head set "Connection: no-Upgrade"
