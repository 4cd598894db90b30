import Wsfuzz.Spec.Deflate.Blocks
import Wsfuzz.Spec.Deflate.Fault
import Wsfuzz.Spec.Utf8

/-!
# Inflating a message (RFC 7692, 7.2.2)

Each inflated byte is judged as it is made, and none is made after the first fault.
-/

namespace Wsfuzz.Deflate

/-- How far back a distance may reach (RFC 1951, 2). -/
abbrev windowSize : Nat := 32768

/-- What a message has inflated to so far. -/
structure Inflated where
  kind : Kind
  /-- The window that earlier messages left, and then this message. -/
  bytes : ByteArray
  /-- The size of this message. -/
  size : Nat := 0
  utf8 : Utf8.State := .start
  fault : Option Fault := none

namespace Inflated

@[inline] def push (limit : Nat) (z : Inflated) (b : UInt8) : Inflated :=
  if z.fault.isSome then z
  else if limit ≤ z.size then { z with fault := some .tooLong }
  else match if z.kind = .text then Utf8.next z.utf8 b else some z.utf8 with
    | none => { z with fault := some .badText }
    | some utf8 => { z with bytes := z.bytes.push b, size := z.size + 1, utf8 }

def copy (limit distance : Nat) : (length : Nat) → Inflated → Inflated
  | 0, z => z
  | length + 1, z =>
    copy limit distance length (z.push limit (z.bytes[z.bytes.size - distance]?.getD 0))

/-- The stream is corrupt, unless there was a fault before. -/
def spoil (z : Inflated) : Inflated := { z with fault := z.fault.or (some .corrupt) }

def take (limit : Nat) (z : Inflated) : Token → Inflated
  | .literal b => z.push limit b
  | .copy length distance =>
    if distance ≤ windowSize ∧ distance ≤ z.bytes.size then z.copy limit distance length
    else z.spoil
  | .corrupt => z.spoil
  | .endOfBlock _ | .disputed => z

/-- The fault that fails the connection at the end of any frame. Corruption waits for the last. -/
def urgent (z : Inflated) : Option Fault := z.fault.filter (· ≠ .corrupt)

def message (z : Inflated) : Message :=
  ⟨z.kind, (z.bytes.extract (z.bytes.size - z.size) z.bytes.size).data.toList⟩

/-- The window that it leaves for the next message. -/
def window (z : Inflated) : ByteArray := z.bytes.extract (z.bytes.size - windowSize) z.bytes.size

end Inflated

/-- A compressed message in progress. -/
structure Inflater where
  parser : Parser := {}
  inflated : Inflated

namespace Inflater

/-- Takes one byte of the payload. After a fault it is discarded. -/
@[inline] def next (limit : Nat) (z : Inflater) (b : UInt8) : Inflater :=
  let ⟨parser, inflated⟩ := z
  if inflated.fault.isSome then ⟨parser, inflated⟩
  else
    let (parser, tokens) := parser.next b
    ⟨parser, tokens.foldl (·.take limit) inflated⟩

/-- The fault of a message that ends here. -/
def finalFault (z : Inflater) : Option Fault :=
  z.inflated.fault.or <|
    if !z.parser.awaitsTail then some .corrupt
    else if z.inflated.utf8 ≠ .start then some .badText
    else none

end Inflater

end Wsfuzz.Deflate
