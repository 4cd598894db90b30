# An offer with all four parameters.
deflate server_no_context_takeover client_no_context_takeover server_max_window_bits 10 client_max_window_bits 12
recv text deflate "hi"
