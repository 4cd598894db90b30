# A Close with code 65535 fails.
recv close 65535
