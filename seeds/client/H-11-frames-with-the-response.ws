# A server may send at once, in the read that ends its head.
role client
head joined
recv text "hi"
recv ping "a"
