recv close
