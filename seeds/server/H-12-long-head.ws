# A head of 100 KB, past any usual limit.
head add "X-A: " 61*100000
