deflate
recv text deflate final fixed "a" fixed "b"
