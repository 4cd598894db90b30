import Wsfuzz.Spec.Frame

/-!
# Close codes on which implementations differ (RFC 6455, 7.4)
-/

namespace Wsfuzz.Library

/-- The code in a Close's body, or 1005 if it has none (7.1.5). -/
def closeCode (body : List UInt8) : Nat :=
  if body.length < 2 then 1005 else ofBigEndian (body.take 2)

/-- Registered after the RFC, or beyond its ranges. Either view of these codes is lawful. -/
def DisputedCode (code : Nat) : Prop := 1012 ≤ code ∧ code ≤ 1014 ∨ 5000 ≤ code
  deriving Decidable

/-- A code with which an implementation may tell of a failure (7.4.1). -/
def FailureCode (code : Nat) : Prop := code ∈ [1002, 1003, 1006, 1007, 1008, 1009]
  deriving Decidable

end Wsfuzz.Library
