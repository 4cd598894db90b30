# RFC 6455, 5.7: a masked text message in one frame.
recv 81 85 37fa213d 7f9f4d5158
