import Wsfuzz.Spec.Deflate.Meaning
import Wsfuzz.Spec.Deflate.Valid
import Wsfuzz.Spec.Library.Deflate.Allowed

/-!
# A run with compression as a whole

The words in which it is stated what `Allowed` binds an implementation to. None speaks of the
judge's own window.
-/

namespace Wsfuzz.Deflate

open Library

open Handshake (Head elements lower) in
/-- In lower case, the element is this valid answer, which fits one of the request's valid offers. -/
def Answers (request : Head) (element : List UInt8) (answer : Parameters) : Prop :=
  Spells (lower element) answer ∧ answer.clientMaxWindowBits ≠ some none ∧
    ∃ offered ∈ elements request.extensions, ∃ offer, Spells (lower offered) offer ∧ answer.Fits offer

/-- No frame of the stream starts a compressed message. -/
def IsUncompressed (bytes : List UInt8) : Prop := ∀ f ∈ locate bytes, ¬ StartsCompressed f.frame

/-- The compressed messages that it writes, up to any malformed frame. -/
def Run.sentMessages (r : Run) : List Compressed :=
  compressedIn (beforeMalformed (outgoingStart r.script.role) (locate r.bytesSent))

/-- Each message inflates to its output, keeps to the window and to the context that were agreed,
and if it is finished ends with an empty stored block less the tail. -/
def KeepAgreement (bounds : Bounds) : (past : List UInt8) → List Sound → Prop
  | _, [] => True
  | past, m :: messages =>
    inflate past m.data = { data := m.output } ∧ keepsTo bounds.window past.length (tokensOf m.data) ∧
      (m.finished → Closed m.data) ∧
      KeepAgreement bounds (if bounds.takesOver then past ++ m.output else []) messages

/-- What the message after these may refer to. -/
def Bounds.pastAfter (bounds : Bounds) (messages : List Sound) : List UInt8 :=
  if bounds.takesOver then messages.flatMap (·.output) else []

/-- The tokens have this trouble, when they follow `data` of their message. -/
def Trouble.IsIn (bounds : Bounds) (past data : List UInt8) (tokens : List Token) : Trouble → Prop
  | .disputed => .disputed ∈ tokens
  | .far => keepsTo bounds.window (past.length + data.length) tokens = false
  | .corrupt => (tokens.foldl (Expansion.add past) { data }).corrupt
  | .tooLong => ∃ limit ∈ bounds.limit, limit < (tokens.foldl (Expansion.add past) { data }).data.length

/-- The message has this flaw. -/
def Flaw.IsIn (bounds : Bounds) (past : List UInt8) (m : Compressed) : Flaw → Prop
  | .inData trouble => trouble.IsIn bounds past [] (tokensOf m.data)
  | .bulky => ∃ limit ∈ bounds.limit, ¬ m.IsSmall limit
  | _ => m.finished ∧ ¬ Closed m.data

end Wsfuzz.Deflate
