# Whole masked frames on both sides of each change of form.
target encoder
wire binary 01*125
wire binary 02*126
wire binary 03*65535
wire binary 04*65536
