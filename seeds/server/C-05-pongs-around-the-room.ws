# Pongs that fit the output buffer, fill it and overflow it, in either role.
room 8
recv ping ""
recv ping "a"
recv ping "ab"
recv ping "abc"
recv ping "abcd"
recv ping "abcde"
recv ping "abcdef"
recv ping "abcdefg"
recv ping "abcdefgh"
