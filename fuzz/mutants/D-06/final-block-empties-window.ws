deflate
recv text deflate final fixed "abc" fixed match 3 3
