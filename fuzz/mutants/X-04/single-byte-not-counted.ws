limit 3
wire binary more "ab"
wire cont "cd"
read 6
read 1
