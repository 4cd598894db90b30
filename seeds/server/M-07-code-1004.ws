# A Close with code 1004 fails.
recv close 1004
