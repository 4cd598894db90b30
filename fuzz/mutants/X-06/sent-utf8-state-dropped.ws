send text more e282
send cont ac
