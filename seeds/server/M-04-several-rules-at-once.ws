# Of the rules that one header breaks, the first counts.
recv opcode 11 more rsv1 unmasked length 200
