head limit 148
