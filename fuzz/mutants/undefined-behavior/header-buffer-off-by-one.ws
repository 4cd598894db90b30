recv ping "a"*9
