# A Close with code 1015 fails.
recv close 1015
