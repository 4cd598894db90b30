# A Ping goes out when it is asked for, and not with the next call.
send ping "a"
send text "b"
