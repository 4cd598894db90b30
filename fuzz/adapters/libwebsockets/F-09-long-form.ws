# A length in too long a form is taken.
recv text form 16 "a"
