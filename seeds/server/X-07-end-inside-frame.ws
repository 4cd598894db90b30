# The transport ends inside a header, inside a message.
recv text more "a" c3
wire cont a9
read 1
eof
