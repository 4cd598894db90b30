# A message in three fragments, then a whole one.
recv text more "one "
recv cont more "two "
recv cont "three"
recv text "whole"
