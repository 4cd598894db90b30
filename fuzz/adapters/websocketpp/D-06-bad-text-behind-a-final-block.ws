# It drops the blocks that would make the text bad, so this is no fault of UTF-8.
role server
deflate
recv text deflate fixed c3a9 final fixed fixed match 3 1
