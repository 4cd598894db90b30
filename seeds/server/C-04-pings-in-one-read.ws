# Each of several Pings in one read is answered.
wire ping "1"
wire ping
wire ping "333"
recv ping "22"
