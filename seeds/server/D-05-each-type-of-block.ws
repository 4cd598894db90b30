# One message of three blocks, and one that is sent in fragments.
deflate
recv text deflate stored "one " fixed "two " match 4 8 dynamic "three" match 5 5
send text more "a"
send cont "b"
