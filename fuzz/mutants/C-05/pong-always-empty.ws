recv ping "abc"
