# A Close with code 1003 is valid, and is echoed.
recv close 1003
