recv binary form 64 length 65535
