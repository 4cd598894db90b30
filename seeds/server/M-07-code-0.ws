# A Close with code 0 fails.
recv close 0
