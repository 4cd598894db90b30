recv close 1001
