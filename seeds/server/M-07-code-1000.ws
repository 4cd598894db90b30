# A Close with code 1000 is valid, and is echoed.
recv close 1000
