# RFC 6455, 5.7: our unmasked Ping and the masked Pong that answers it.
send ping "Hello"
recv 8a 85 37fa213d 7f9f4d5158
