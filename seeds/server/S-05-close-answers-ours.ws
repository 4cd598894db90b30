# A Close that answers ours gets no reply.
send close 3000 "ours"
recv close 4000 "theirs"
