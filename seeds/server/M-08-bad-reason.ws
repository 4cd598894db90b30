# A close reason that is not UTF-8.
recv close 1000 "ok" ff
