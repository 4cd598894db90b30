# A valid prefix does not fail.
recv text "ab" e2 length 5
