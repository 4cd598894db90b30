# Empty text and binary messages, and an empty read.
recv text
recv ""
recv binary
