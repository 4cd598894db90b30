# Neither a second call nor the peer's Close brings a second Close.
send close
send close 1000
recv close 1001
send close 1002
