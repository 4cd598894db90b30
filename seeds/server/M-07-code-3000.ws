# A Close with code 3000 is valid, and is echoed.
recv close 3000
