# A Close with code 1005 fails.
recv close 1005
