# RFC 6455, 5.7: the key and the payload of its masked examples.
target mask
keys 37fa213d
recv "Hello"
