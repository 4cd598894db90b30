# A Close with code 2999 fails.
recv close 2999
