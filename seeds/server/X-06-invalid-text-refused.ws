# Calls that would send bad UTF-8 are refused and change nothing.
send text ff
send text e282
send text more e2
send cont more "a"
send cont 82
send cont 82ac
send binary more ff
send cont fe
send close 1000 c3
send close 1000 c3a9
