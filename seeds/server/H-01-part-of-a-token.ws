# A token that only starts with the right one.
head set "Upgrade: websockets"
