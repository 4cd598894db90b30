# A surrogate is refused at its second byte, in the next fragment.
recv text more ed9fbf ed
recv cont more a080
