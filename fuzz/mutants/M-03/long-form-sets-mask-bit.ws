send binary 00*65536
