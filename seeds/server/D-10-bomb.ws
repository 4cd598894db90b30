# About 4 KB inflate to 4 MB.
limit 8192
deflate
recv binary deflate dynamic "a" match 258 1*16000
