import Wsfuzz.Spec.Deflate.Inflater
import Wsfuzz.Spec.Deflate.Sender

/-!
# What a compressed payload means (RFC 1951, 3.2.3, and RFC 7692, 7.2.2)

Said of whole payloads and of all that came before them, with no buffer, limit or frame. It shares
the parser of blocks with the model.
-/

namespace Wsfuzz.Deflate

/-- The parser after the bytes, and all their tokens. -/
def Parser.feed (p : Parser) : List UInt8 → Parser × List Token
  | [] => (p, [])
  | b :: bytes => ((feed (p.next b).1 bytes).1, (p.next b).2 ++ (feed (p.next b).1 bytes).2)

def tokensOf (stream : List UInt8) : List Token := (Parser.feed {} stream).2

/-- The payload ends with the header bits of a stored block, which the tail makes an empty one. -/
def Closed (payload : List UInt8) : Prop := (Parser.feed {} payload).1.awaitsTail
  deriving Decidable

/-- The last byte of the stream completes a block with BFINAL. -/
def EndsWithFinalBlock (stream : List UInt8) : Prop :=
  ∃ b ∈ stream.getLast?, .endOfBlock true ∈ ((Parser.feed {} stream.dropLast).1.next b).2
  deriving Decidable

/-- Adds `length` bytes to `data`, each the same as the one `distance` before it. -/
def copied (past : List UInt8) (distance : Nat) : (length : Nat) → (data : List UInt8) → List UInt8
  | 0, data => data
  | length + 1, data => copied past distance length <|
    data ++ [(past ++ data).getD ((past ++ data).length - distance) 0]

/-- The bytes that some tokens stand for, up to any corruption. -/
structure Expansion where
  data : List UInt8 := []
  corrupt : Bool := false
  deriving DecidableEq

def Expansion.add (past : List UInt8) (e : Expansion) (token : Token) : Expansion :=
  if e.corrupt then e
  else match token with
    | .literal b => { data := e.data ++ [b] }
    | .copy length distance =>
      if distance ≤ windowSize ∧ distance ≤ past.length + e.data.length then
        { data := copied past distance length e.data }
      else { e with corrupt := true }
    | .corrupt => { e with corrupt := true }
    | .endOfBlock _ | .disputed => e

/-- What a stream inflates to. `past` is all that its distances may reach into. -/
def inflate (past stream : List UInt8) : Expansion := (tokensOf stream).foldl (·.add past) {}

/-- With `00 00 ff ff` added, the payload ends with an empty stored block and inflates to `data`. -/
def Decompresses (past payload data : List UInt8) : Prop :=
  Closed payload ∧ inflate past (payload ++ tail) = { data }
  deriving Decidable

/-- No token is `corrupt`, and no distance passes `window` or the bytes that there are by then. -/
def keepsTo (window : Nat) : (before : Nat) → List Token → Bool
  | _, [] => true
  | before, .literal _ :: tokens => keepsTo window (before + 1) tokens
  | before, .copy length distance :: tokens =>
    distance ≤ window && distance ≤ before && keepsTo window (before + length) tokens
  | _, .corrupt :: _ => false
  | before, _ :: tokens => keepsTo window before tokens

end Wsfuzz.Deflate
