send ping 00*125
