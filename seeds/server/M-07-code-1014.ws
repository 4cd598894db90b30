# A Close with code 1014 is valid, and is echoed.
recv close 1014
