# A Ping is answered after our Close too.
send close 1000
recv ping "still there?"
