# A call that finds too little room uses up no key.
role client
keys 11111111 22334455
room 5
send text "a"
recv ping
send binary 00*40
recv text rsv1
