head drop "Host"
