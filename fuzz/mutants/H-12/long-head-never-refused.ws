head limit 20
