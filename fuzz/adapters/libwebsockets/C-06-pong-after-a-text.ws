# After a text, a server refuses a Pong that is not UTF-8.
recv text
recv pong ff
