# The character after the surrogates, then the last of them.
target utf8
recv ee8080 edbfbf
