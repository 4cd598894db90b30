# Our Close interrupts an outgoing message, which cannot go on.
send binary more 0102
send close
send cont 03
recv close
