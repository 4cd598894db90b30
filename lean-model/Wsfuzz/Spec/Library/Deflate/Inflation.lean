import Wsfuzz.Spec.Deflate.Blocks
import Wsfuzz.Spec.Deflate.Sender
import Wsfuzz.Spec.Library.Deflate.Messages

/-!
# Which compressed messages are sound

The judge shares the model's parser of blocks. It has a window of its own, since it has to tell a
distance that no inflater can follow from one that only breaks the agreement.
-/

namespace Wsfuzz.Deflate

/-- What binds the messages of one direction. -/
structure Bounds where
  /-- The greatest distance that the sender has agreed to. -/
  window : Nat
  /-- The sender may refer to its earlier messages. -/
  takesOver : Bool
  /-- The receiver's limit, if that is known. -/
  limit : Option Nat

inductive Trouble
  | corrupt | disputed | far | tooLong
  deriving DecidableEq, Repr

/-- All that one direction's compressed messages have inflated to. -/
structure Tape where
  bytes : ByteArray := .empty
  /-- Where the current message starts. -/
  start : Nat := 0
  /-- Where the latest final block ended. -/
  floor : Nat := 0
  /-- A distance has reached behind that. -/
  crossed : Bool := false
  trouble : Option Trouble := none

/-- Repeats `length` bytes, starting `distance` bytes back. -/
def repeatBack (distance : Nat) : (length : Nat) → ByteArray → ByteArray
  | 0, bytes => bytes
  | n + 1, bytes => repeatBack distance n (bytes.push (bytes[bytes.size - distance]?.getD 0))

def Tape.take (bounds : Bounds) (t : Tape) (token : Token) : Tape :=
  let size := t.bytes.size
  let passes (more : Nat) := bounds.limit.any (· < size - t.start + more)
  if t.trouble.isSome then t
  else match token with
    | .corrupt => { t with trouble := some .corrupt }
    | .disputed => { t with trouble := some .disputed }
    | .endOfBlock final => if final then { t with floor := size } else t
    | .literal b =>
      if passes 1 then { t with trouble := some .tooLong } else { t with bytes := t.bytes.push b }
    | .copy length distance =>
      if size < distance then { t with trouble := some .corrupt }
      else if bounds.window < distance ∨ !bounds.takesOver ∧ size - t.start < distance then
        { t with trouble := some .far }
      else if passes length then { t with trouble := some .tooLong }
      else { t with crossed := t.crossed || size - t.floor < distance
                    bytes := repeatBack distance length t.bytes }

/-- An inflater that has read some of a message. -/
structure Progress where
  parser : Parser := {}
  tape : Tape
  /-- The latest token. -/
  latest : Option Token := none

def Progress.feed (bounds : Bounds) (p : Progress) (data : List UInt8) : Progress :=
  data.foldl (init := p) fun ⟨parser, tape, latest⟩ b =>
    let (parser, tokens) := parser.next b
    ⟨parser, tokens.foldl (·.take bounds) tape, tokens.getLast?.or latest⟩

def Progress.isBetweenBlocks (p : Progress) : Bool := p.parser.mode matches .header

/-- Why a message is not sound. -/
inductive Flaw
  | inData (trouble : Trouble)
  /-- It is not closed, and `00 00 ff ff` brings the trouble. -/
  | inTail (trouble : Trouble)
  | cutAtFinalBlock | unfinishedStream | oddEnding
  /-- It has no other flaw, but a receiver that bounds the compressed size may refuse it. -/
  | bulky
  deriving DecidableEq, Repr

/-- The tape after a message, and the message's flaw. The tail of a closed message makes no byte,
but it may end a final block. -/
def Tape.inflate (bounds : Bounds) (t : Tape) (m : Compressed) : Tape × Option Flaw :=
  let p := Progress.feed bounds { tape := { t with start := t.bytes.size } } m.data
  let bulk := if bounds.limit.all (m.IsSmall ·) then none else some Flaw.bulky
  if let some trouble := p.tape.trouble then (p.tape, some (.inData trouble))
  else if !m.finished then (p.tape, bulk)
  else if p.parser.awaitsTail then ((p.feed bounds tail).tape, bulk)
  else if p.isBetweenBlocks ∧ p.latest = some (.endOfBlock true) then
    (p.tape, some .cutAtFinalBlock)
  else
    let p := p.feed bounds tail
    (p.tape, some <| p.tape.trouble.elim
      (if p.isBetweenBlocks then .oddEnding else .unfinishedStream) .inTail)

/-- A sound message. -/
structure Sound extends Compressed where
  output : List UInt8
  /-- It, or an earlier one, refers to what lies behind the end of a final block. -/
  crossed : Bool

/-- One direction's compressed messages, up to the first that is not sound. -/
structure Survey where
  sound : List Sound := []
  unsound : Option (Compressed × Flaw) := none

def survey (bounds : Bounds) (t : Tape) : List Compressed → Survey
  | [] => {}
  | m :: messages =>
    match t.inflate bounds m with
    | (_, some flaw) => { unsound := some (m, flaw) }
    | (t, none) =>
      let first : Sound := ⟨m, (t.bytes.extract t.start t.bytes.size).data.toList, t.crossed⟩
      let rest := survey bounds t messages
      { rest with sound := first :: rest.sound }

end Wsfuzz.Deflate
