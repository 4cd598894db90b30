# Frames that just fit the output buffer, and just do not.
room 8
send text "ab"
send text "abc"
send text more "abcdef"
send cont "abcdefg"
send close 1000 "reason"
