# Only the first Ping of a read is answered.
wire ping "a"
recv ping "b"
