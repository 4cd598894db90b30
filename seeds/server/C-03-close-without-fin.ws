# A Close without FIN.
recv close more 1000
