# An empty Ping with the zero key is masked all the same.
role client
recv ping key 00000000
