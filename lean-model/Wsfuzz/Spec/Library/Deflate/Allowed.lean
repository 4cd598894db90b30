import Wsfuzz.Spec.Deflate.Parameters
import Wsfuzz.Spec.Library.Allowed
import Wsfuzz.Spec.Library.Deflate.Reduction
import Wsfuzz.Spec.Library.Whole

/-!
# The traces that another implementation is allowed once compression is agreed

`Allowed` makes the three demands below. The C++ judge is tested against it.
-/

namespace Wsfuzz.Deflate

open Library

/-- What an implementation was given and did, after a handshake that ended in this answer. -/
structure Run where
  answer : Parameters
  script : Script
  trace : Trace

/-- It tells of an end, or sends a Close. -/
def ShowsEnd (t : Turn) : Prop :=
  .failure ∈ t.acts ∨ t.reportedClose.isSome ∨ .closed ∈ t.reportedStates ∨ t.sentClose.isSome
  deriving Decidable

/-- The strict level has it refuse a finished message with this flaw. -/
def MustRefuse (p : Profile) (m : Compressed) : Flaw → Bool
  | .inData .corrupt | .inTail .corrupt | .unfinishedStream => true
  | .inData .tooLong | .inTail .tooLong => m.first.frame.fin || !p.limitPerFrame
  | _ => false

namespace Run

variable (r : Run) (level : Level) (p : Profile)

def bounds (sender : Role) (limit : Option Nat) : Bounds :=
  ⟨r.answer.window sender, r.answer.takesOver sender, limit⟩

def bytesSent : List UInt8 := written r.trace.flatten

def incoming : Direction :=
  .of (r.bounds r.script.role.peer (some r.script.limit)) r.script.start r.script.bytes

def outgoing : Direction :=
  .of (r.bounds r.script.role none) (outgoingStart r.script.role) r.bytesSent

def turns : List Turn := r.script.turns r.trace

def delivered : List Message := r.turns.flatMap (·.delivered p)

def readSizes : List Nat := r.script.steps.map (·.bytes.length)

/-- How many turns come before the first unsound message of either direction. -/
def soundTurns : Nat :=
  min (turnsBefore r.readSizes (r.incoming.unsound.map (·.1)))
    (turnsBefore (r.trace.map fun acts => (written acts).length) (r.outgoing.unsound.map (·.1)))

/-- No MUST has a receiver's window outlive a final block (D-06). -/
def judgedTurns : Nat :=
  if level = .strict then r.soundTurns
  else min r.soundTurns <|
    turnsBefore r.readSizes ((r.incoming.sound.find? (·.crossed)).map (·.toCompressed))

def reduced : List Turn :=
  reduce r.script.start (outgoingStart r.script.role) r.incoming.edits r.outgoing.edits r.turns

/-- D-04 to D-09, D-11, D-12. The plain demands hold while all compressed messages are sound. -/
def ActsAsIfPlain : Prop :=
  ∀ c ∈ cases p level r.script.role {} (r.reduced.take (r.judgedTurns level)), c.Lawful
  deriving Decidable

/-- D-05, D-07, D-08. Nothing is known of what follows a stream on which inflaters disagree. -/
def SendsSoundMessages : Prop := ∀ unsound ∈ r.outgoing.unsound, unsound.2 = .inData .disputed
  deriving Decidable

/-- Neither side starts to close, and the transport lasts, before the message's last byte. -/
def Reaches (m : Compressed) : Prop :=
  (∀ f ∈ r.incoming.frames, f.start < m.stop → f.frame.opcode ≠ .close) ∧
    ∀ step ∈ r.script.steps.take (countWithin (m.stop - 1) r.readSizes),
      step ≠ .eof ∧ ∀ call ∈ step.call?, call.opcode ≠ .close
  deriving Decidable

/-- It ends by the message's last byte, and delivers neither that message nor a later one. -/
def Refuses (m : Compressed) : Prop :=
  (∃ t ∈ r.turns.take (countWithin (m.stop - 1) r.readSizes + 1), ShowsEnd t) ∧
    (r.delivered p).length ≤
      r.incoming.frames.countP fun f => f.endsMessage ∧ f.start < m.first.start
  deriving Decidable

/-- D-10, D-13. -/
def RefusesUnsound : Prop :=
  level = .strict → ∀ unsound ∈ r.incoming.unsound,
    unsound.1.finished → MustRefuse p unsound.1 unsound.2 → r.Reaches unsound.1 →
      r.Refuses p unsound.1
  deriving Decidable

/-- A client turns down the answer: its first frame is a whole Close with 1010 (RFC 6455, 7.4.1). -/
def Withdraws : Prop :=
  r.script.role = .client ∧ ∃ f ∈ (split r.bytesSent).1.head?,
    f.opcode = .close ∧ closeCode f.payload = 1010
  deriving Decidable

end Run

/-- An implementation with this profile may act in this way once compression is agreed. -/
def Allowed (level : Level) (p : Profile) (r : Run) : Prop :=
  r.trace.length = r.script.steps.length ∧
    r.ActsAsIfPlain level p ∧ r.SendsSoundMessages ∧ r.RefusesUnsound level p
  deriving Decidable

end Wsfuzz.Deflate
