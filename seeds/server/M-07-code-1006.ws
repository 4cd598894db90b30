# A Close with code 1006 fails.
recv close 1006
