send close 1000 "a"*122 e282ac
