# A Close with code 1007 is valid, and is echoed.
recv close 1007
