# Sent lengths on both sides of each change of form.
role client
send binary
send binary 01*125
send text "a"*126
send binary 02*65535
send binary 03*65536
