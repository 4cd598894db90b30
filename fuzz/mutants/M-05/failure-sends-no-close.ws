recv text rsv1
