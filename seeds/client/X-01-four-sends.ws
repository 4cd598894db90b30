# Four frames in a row must not have one key.
role client
send text "a"
send text "b"
send binary 00
send text "c"
