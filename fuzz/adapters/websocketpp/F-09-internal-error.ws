# A length in too long a form is answered with 1011, an internal error.
recv text form 16
