deflate server_no_context_takeover
recv text deflate "abc"
recv text deflate match 3 3
