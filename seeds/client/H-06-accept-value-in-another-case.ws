# The accept value is compared with its case.
role client
head set "Sec-WebSocket-Accept: {accept-case}"
recv ping "a"
