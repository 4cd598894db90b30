# A Close with code 4999 is valid, and is echoed.
recv close 4999
