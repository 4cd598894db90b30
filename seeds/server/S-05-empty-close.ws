# An empty Close is reported as 1005 and answered with an empty one.
recv close
