import Wsfuzz.Spec.Deflate.Meaning
import Wsfuzz.Spec.Library.Deflate.Allowed

/-!
# A run with compression as a whole

The words in which it is stated what `Allowed` binds an implementation to. None speaks of the
judge's own window.
-/

namespace Wsfuzz.Deflate

open Library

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

end Wsfuzz.Deflate
