import Wsfuzz.Spec.Handshake.Setup

/-!
# What comes out of a connection with permessage-deflate
-/

namespace Wsfuzz.Deflate

/-- The ways to fail that the extension adds. -/
inductive Fault
  | badAnswer | strayRsv1 | badText | tooLong | corrupt
  deriving DecidableEq, Repr

/-- The broken rule's ID in the catalogue of properties. -/
def Fault.id : Fault → String
  | .badAnswer => "D-03"
  | .strayRsv1 => "D-04"
  | .badText => "D-09"
  | .tooLong => "D-10"
  | .corrupt => "D-13"

/-- The code with which the connection fails, or 0 for a client's handshake. -/
def Fault.code : Fault → Nat
  | .badAnswer => 0
  | .badText => 1007
  | .tooLong => 1009
  | .strayRsv1 | .corrupt => 1002

inductive Output
  /-- An output of the kinds that there are without the extension. -/
  | usual (output : Handshake.Output)
  | failed (fault : Fault)
  deriving DecidableEq, Repr

abbrev Output.plain (output : Wsfuzz.Output) : Output := .usual (.plain output)

end Wsfuzz.Deflate
