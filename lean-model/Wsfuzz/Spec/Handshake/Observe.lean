import Wsfuzz.Spec.Handshake.Machine
import Wsfuzz.Spec.Handshake.Valid

/-!
# The words in which the properties of the handshake are stated
-/

namespace Wsfuzz.Handshake

/-- The bytes that went to the peer. -/
def written (outputs : List Output) : Bytes :=
  outputs.flatMap fun | .head bytes | .plain (.sent bytes) => bytes | _ => []

/-- The subprotocol with which the opening was reported, if it was. -/
def opening (outputs : List Output) : Option Bytes :=
  outputs.findSome? fun | .opened subprotocol => some subprotocol | _ => none

/-- The output owes nothing to a frame: a call is refused, or the transport has ended. -/
def Idle (output : Wsfuzz.Output) : Prop :=
  output = .event .refused ∨ output = .event (.close 1006 [])
  deriving Decidable

namespace Machine

variable (m : Machine) (s : Setup)

/-- On a new connection the last of the bytes brings exactly these outputs and this phase, and none
before it brings any output. -/
def Answers (bytes : Bytes) (outputs : List Output) (phase : Phase) : Prop :=
  m.feed s bytes.dropLast = [] ∧ m.feed s bytes = outputs ∧
    m.stageAfter s (bytes.map .byte) = .past phase

/-- The last of the bytes opens the connection. A server then sends a head. -/
def Opens (bytes : Bytes) (subprotocol : Bytes) : Prop :=
  ∃ answer, m.Answers s bytes
    (.opened subprotocol :: if s.cfg.role = .server then [.head answer] else []) .open

/-- The last of the bytes fails the handshake. A server then sends an error status. -/
def Refuses (bytes : Bytes) (fault : Fault) : Prop :=
  ∃ refusal : Head, refusal.IsRefusal fault.status ∧ m.Answers s bytes
    (if s.cfg.role = .server then [.failed fault.status fault, .head refusal.encode]
      else [.failed 0 fault]) .closed

/-- Whatever the inputs, if it opens then the bytes received start with a head, and so do the bytes
sent. `P` holds of those two and of the subprotocol that it reports. -/
def WhenOpening (P : (theirs ours : Head) → (subprotocol : Bytes) → Prop) : Prop :=
  ∀ inputs subprotocol, opening (m.run s inputs) = some subprotocol →
    ∃ theirs ours : Head, theirs.WellFormed ∧ theirs.encode <+: received inputs ∧
      ours.WellFormed ∧ ours.encode <+: written (m.run s inputs) ∧ P theirs ours subprotocol

/-- It opens only on a head with `P`, and refuses every other head. -/
def Requires (P : Head → Prop) : Prop :=
  m.WhenOpening s (fun theirs _ _ => P theirs) ∧
    ∀ h, s.Reads h → ¬ P h → ∃ fault, m.Refuses s h.encode fault

end Machine

end Wsfuzz.Handshake
