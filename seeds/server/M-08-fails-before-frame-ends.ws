# A bad byte fails at once, in a frame that never ends.
recv text "ok" c0af length 100
