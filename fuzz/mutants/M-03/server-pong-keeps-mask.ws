recv ping "a"
