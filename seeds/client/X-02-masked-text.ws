# An unmasked frame, then a masked one.
role client
recv text "a"
recv text "a" key 37fa213d
