deflate
recv text deflate final fixed "a" match 258 1*16
