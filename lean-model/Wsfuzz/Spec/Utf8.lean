/-! UTF-8 validation, a byte at a time (RFC 6455, 8.1; the grammar is RFC 3629's, section 4). -/

namespace Wsfuzz.Utf8

/-- What the character in progress still needs. A text may end exactly in `start`. -/
inductive State where
  /-- Between characters. -/
  | start
  /-- One, two or three more bytes in `80..BF`. -/
  | tail1 | tail2 | tail3
  /-- After a lead byte that narrows the range of the byte that follows it. -/
  | afterE0 | afterED | afterF0 | afterF4
  deriving DecidableEq, Repr, Inhabited

/-- The state after the first byte of a character. -/
def lead (b : UInt8) : Option State :=
  if b ≤ 0x7F then some .start
  else if b ≤ 0xC1 then none
  else if b ≤ 0xDF then some .tail1
  else if b = 0xE0 then some .afterE0
  else if b = 0xED then some .afterED
  else if b ≤ 0xEF then some .tail2
  else if b = 0xF0 then some .afterF0
  else if b ≤ 0xF3 then some .tail3
  else if b = 0xF4 then some .afterF4
  else none

/-- The state after one more byte, or `none` if no valid text continues with it. -/
def next (s : State) (b : UInt8) : Option State :=
  match s with
  | .start => lead b
  | .tail1 => if 0x80 ≤ b ∧ b ≤ 0xBF then some .start else none
  | .tail2 => if 0x80 ≤ b ∧ b ≤ 0xBF then some .tail1 else none
  | .tail3 => if 0x80 ≤ b ∧ b ≤ 0xBF then some .tail2 else none
  | .afterE0 => if 0xA0 ≤ b ∧ b ≤ 0xBF then some .tail1 else none -- not overlong
  | .afterED => if 0x80 ≤ b ∧ b ≤ 0x9F then some .tail1 else none -- not a surrogate
  | .afterF0 => if 0x90 ≤ b ∧ b ≤ 0xBF then some .tail2 else none -- not overlong
  | .afterF4 => if 0x80 ≤ b ∧ b ≤ 0x8F then some .tail2 else none -- at most U+10FFFF

/-- The state after a row of bytes, or `none` if one of them is refused. -/
def feed (s : State) : List UInt8 → Option State
  | [] => some s
  | b :: bs =>
    match next s b with
    | some s' => feed s' bs
    | none => none

end Wsfuzz.Utf8
