recv text
