# The request ends in the read that brings a message.
head tail 2
head joined
recv text "hi"
