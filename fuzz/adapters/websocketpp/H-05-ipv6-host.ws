# The brackets of an IPv6 address are lost.
role client
app host "[::1]"
