# A server accepts any key, the zero key too.
recv text "zero" key 00000000
recv text "ones" key ffffffff
recv text "same" key 73616d65
recv ping "high" key 80000001
