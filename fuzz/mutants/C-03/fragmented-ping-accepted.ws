recv ping more
