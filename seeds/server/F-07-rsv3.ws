# RSV3 on a continuation.
recv binary more 00
recv cont rsv3 00
