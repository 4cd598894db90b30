# The message and the window go on after a final block.
deflate
recv text deflate final fixed "abc" fixed "d"
recv text deflate match 4 4
