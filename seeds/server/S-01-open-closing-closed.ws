# The state moves through all three values, with traffic in each.
recv text "open"
send close 1000
recv text "closing"
recv ping
recv close 1000
recv text "closed"
