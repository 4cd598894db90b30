# RSV2 on a control frame.
recv ping
recv ping rsv2
