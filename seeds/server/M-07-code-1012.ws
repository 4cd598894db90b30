# A Close with code 1012 is valid, and is echoed.
recv close 1012
