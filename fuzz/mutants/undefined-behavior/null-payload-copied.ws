send close
