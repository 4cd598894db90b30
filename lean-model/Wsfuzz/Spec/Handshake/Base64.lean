import Wsfuzz.Spec.Handshake.Ascii

/-!
# Base64 (RFC 4648, 4)
-/

namespace Wsfuzz.Handshake

def isBase64Digit (b : UInt8) : Bool := isAlphanumeric b || b == b#'+' || b == b#'/'

/-- The digit for the six low bits of `n`. -/
def base64Digit (n : Nat) : UInt8 :=
  let n := UInt8.ofNat (n % 64)
  if n < 26 then b#'A' + n
  else if n < 52 then b#'a' + (n - 26)
  else if n < 62 then b#'0' + (n - 52)
  else if n = 62 then b#'+' else b#'/'

def base64 : Bytes → Bytes
  | [] => []
  | [a] => [base64Digit (a.toNat / 4), base64Digit (a.toNat * 16), b#'=', b#'=']
  | [a, b] =>
    [base64Digit (a.toNat / 4), base64Digit (a.toNat * 16 + b.toNat / 16),
      base64Digit (b.toNat * 4), b#'=']
  | a :: b :: c :: rest =>
    base64Digit (a.toNat / 4) :: base64Digit (a.toNat * 16 + b.toNat / 16) ::
      base64Digit (b.toNat * 4 + c.toNat / 64) :: base64Digit c.toNat :: base64 rest

end Wsfuzz.Handshake
