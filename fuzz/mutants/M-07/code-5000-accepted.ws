recv close 5000
