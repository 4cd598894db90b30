# Fragments of uneven sizes, each with its own key, join in order.
wire binary more 01 key 11223344
wire cont more 020304 key 55667788
wire cont more 0506070809*26 key 99aabbcc
wire cont 0a0b key ddeeff00
read 5*40
