# A long message passes in many reads, without the heap.
wire text more "0123456789" c3a9*2000
wire cont "x"*4000
read 61*200
