# A Close with code 1011 is valid, and is echoed.
recv close 1011
