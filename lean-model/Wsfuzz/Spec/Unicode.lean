/-! What valid UTF-8 is (RFC 3629, section 3), said without reference to any validator. -/

namespace Wsfuzz.Utf8

/-- A Unicode scalar value: a code point that is not a surrogate. -/
def IsScalar (c : Nat) : Prop := c < 0xD800 ∨ (0xDFFF < c ∧ c ≤ 0x10FFFF)

/-- The one encoding of a scalar value: its bits, six to each byte after the first. -/
def encode (c : Nat) : List UInt8 :=
  if c < 0x80 then [.ofNat c]
  else if c < 0x800 then [.ofNat (0xC0 + c / 64), .ofNat (0x80 + c % 64)]
  else if c < 0x10000 then
    [.ofNat (0xE0 + c / 4096), .ofNat (0x80 + c / 64 % 64), .ofNat (0x80 + c % 64)]
  else
    [.ofNat (0xF0 + c / 262144), .ofNat (0x80 + c / 4096 % 64), .ofNat (0x80 + c / 64 % 64),
      .ofNat (0x80 + c % 64)]

/-- The bytes encode a row of scalar values. -/
def Valid (bytes : List UInt8) : Prop :=
  ∃ text : List Nat, (∀ c ∈ text, IsScalar c) ∧ bytes = text.flatMap encode

/-- Some valid text starts with the bytes. -/
def Viable (bytes : List UInt8) : Prop := ∃ rest, Valid (bytes ++ rest)

end Wsfuzz.Utf8
