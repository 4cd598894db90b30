# A continuation byte after a whole character.
target utf8
recv c280 80
