recv close 1012
