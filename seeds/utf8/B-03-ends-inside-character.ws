# The text ends inside a character.
target utf8
recv "a" e282
