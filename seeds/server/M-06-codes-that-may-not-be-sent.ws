# Each edge of the codes that may not be sent is refused.
send close 0
send close 999
send close 1004
send close 1005
send close 1006
send close 1015
send close 2999
send close 5000
send close 65535
send close 4999
