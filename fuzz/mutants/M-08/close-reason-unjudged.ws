recv close 1000 ff
