# A Close with code 999 fails.
recv close 999
