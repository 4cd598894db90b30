recv ping length 126
