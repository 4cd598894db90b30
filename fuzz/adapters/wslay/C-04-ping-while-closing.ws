# A Ping is not answered once the library has sent its Close.
send close 1000
recv ping "a"
