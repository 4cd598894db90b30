# A frame without, then with, RSV1.
recv text "a"
recv text rsv1 "a"
