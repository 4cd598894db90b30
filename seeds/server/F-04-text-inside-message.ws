# Text may follow a finished message, but not an unfinished one.
recv text "a"
recv text more "b"
recv text "c"
