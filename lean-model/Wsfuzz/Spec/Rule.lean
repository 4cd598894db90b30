/-!
# The rules that a peer can break, and close codes (RFC 6455, 7.4)
-/

namespace Wsfuzz

/-- In the order in which they are judged. -/
inductive Rule
  | reservedBit | reservedOpcode | fragmentedControl | strayContinuation | interleavedMessage
  | unmaskedToServer | maskedToClient | longControl | shortClose
  | lengthTopBit | lengthNotShortest | overLimit
  | badCloseCode | badUtf8
  deriving DecidableEq, Repr

/-- The rule's ID in the catalogue of properties. -/
def Rule.id : Rule → String
  | .reservedBit => "F-07"
  | .reservedOpcode => "F-08"
  | .fragmentedControl => "C-03"
  | .strayContinuation => "F-03"
  | .interleavedMessage => "F-04"
  | .unmaskedToServer => "M-02"
  | .maskedToClient => "X-02"
  | .longControl => "C-02"
  | .shortClose => "X-03"
  | .lengthTopBit => "F-10"
  | .lengthNotShortest => "F-09"
  | .overLimit => "X-04"
  | .badCloseCode => "M-07"
  | .badUtf8 => "M-08"

/-- The code with which the connection fails (7.4.1). -/
def Rule.code : Rule → Nat
  | .overLimit => 1009
  | .badUtf8 => 1007
  | _ => 1002

/-- The codes that a Close may carry: those of 7.4.1 and 7.4.2, and IANA's 1012 to 1014. -/
def ValidCloseCode (code : Nat) : Prop :=
  1000 ≤ code ∧ code ≤ 1003 ∨ 1007 ≤ code ∧ code ≤ 1014 ∨ 3000 ≤ code ∧ code ≤ 4999
  deriving Decidable

end Wsfuzz
