# A Close with code 5000 fails.
recv close 5000
