/-! Bytes as hex digits: either case in, lower case out. -/

namespace Oracle

def toHex (bytes : ByteArray) : String :=
  bytes.foldl (init := "") fun text b =>
    (text.push (b.toNat / 16).digitChar).push (b.toNat % 16).digitChar

def digitValue (c : Char) : Option Nat :=
  if c.isDigit then some (c.toNat - '0'.toNat)
  else if 'a' ≤ c.toLower ∧ c.toLower ≤ 'f' then some (c.toLower.toNat - 'a'.toNat + 10)
  else none

def ofHex (text : String) : Except String ByteArray := do
  let mut bytes := ByteArray.empty
  let mut high : Option Nat := none
  for c in text do
    let some value := digitValue c | throw s!"{repr c} is not a hex digit"
    match high with
    | none => high := value
    | some h => bytes := bytes.push (16 * h + value).toUInt8; high := none
  if high.isSome then throw "an odd number of hex digits"
  return bytes

end Oracle
