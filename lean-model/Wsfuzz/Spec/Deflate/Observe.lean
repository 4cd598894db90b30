import Wsfuzz.Spec.Deflate.Machine
import Wsfuzz.Spec.Deflate.Meaning
import Wsfuzz.Spec.Observe

/-!
# The words in which the properties of compressed frames are stated

Each is defined by a machine's inputs and outputs alone. In particular, the window is a fact about
the frames received, not about the machine's own bookkeeping.
-/

namespace Wsfuzz.Deflate

/-- A frame with this key and payload may be sent to the role. -/
def Sendable (role : Role) (key : Option Key) (payload : List UInt8) : Prop :=
  (key.isSome ↔ role = .server) ∧ payload.length < 2 ^ 63
  deriving Decidable

/-- The frames are a compressed message with this payload, or unless `fin` the start of one. They
may be cut anywhere, have any keys, and have Pings and Pongs between them. -/
inductive Carries (role : Role) (kind : Kind) :
    List Frame → (payload : List UInt8) → (fin : Bool) → Prop
  | first (fin key payload) : Sendable role key payload →
    Carries role kind [{ Frame.make fin kind.opcode key payload with rsv := 4 }] payload fin
  | next {frames before} (fin key payload) : Carries role kind frames before false →
    Sendable role key payload →
    Carries role kind (frames ++ [.make fin .continuation key payload]) (before ++ payload) fin
  | control {frames before} (op key payload) : Carries role kind frames before false →
    Sendable role key payload → (op = .ping ∨ op = .pong) ∧ payload.length ≤ 125 →
    Carries role kind (frames ++ [.make true op key payload]) before false

/-- The message is within the limit, and is UTF-8 if it is text. -/
def Terms.Accepts (t : Terms) (kind : Kind) (data : List UInt8) : Prop :=
  data.length ≤ t.limit ∧ (kind = .text → Utf8.Valid data)

/-- The same, for the start of a message. -/
def Terms.Admits (t : Terms) (kind : Kind) (data : List UInt8) : Prop :=
  data.length ≤ t.limit ∧ (kind = .text → Utf8.Viable data)

/-- Valid frames without RSV1 and with no Close, which end between messages. -/
def Terms.Uncompressed (t : Terms) (frames : List Frame) : Prop :=
  ValidFrames t.start frames ∧ NoClose frames ∧ (t.start.afterAll frames).pending = none

/-- The frames are these valid messages, compressed or not, with any Pings and Pongs. `past` is what
the next compressed message may refer to. -/
inductive History (t : Terms) : List Frame → List Message → (past : List UInt8) → Prop
  | nil : History t [] [] []
  | plain {frames told past more} : History t frames told past → t.Uncompressed more →
    History t (frames ++ more) (told ++ messages (t.start.events more)) past
  | compressed {frames told past kind more payload data} : History t frames told past →
    Carries t.role kind more payload true → Decompresses past payload data → t.Accepts kind data →
    History t (frames ++ more) (told ++ [⟨kind, data⟩]) (if t.keepsWindow then past ++ data else [])

abbrev Output.message (message : Message) : Output := .plain (.event (.message message))

/-- The output is a message, a failure or a close. -/
def Output.isOutcome : Output → Bool
  | .failed _ | .plain (.event (.message _)) => true
  | .plain (.event event) => event.isFinal
  | _ => false

/-- The call sends a fragment with these data. -/
def IsFragment (call : Call) : Prop := call.opcode.isControl = false
  deriving Decidable

namespace Machine

variable (m : Machine Terms) (t : Terms)

/-- After any history that leaves `past`, and whatever calls fall between any two bytes, the bytes
bring just these messages and failures. -/
def Reports (past bytes : List UInt8) (outcomes : List Output) : Prop :=
  ∀ frames told inputs, History t frames told past → .eof ∉ inputs →
    received inputs = encodeAll frames ++ bytes →
    (m.run t inputs).filter (·.isOutcome) = told.map .message ++ outcomes

/-- However a compressed message with this payload is framed, it is delivered with these data. -/
def Inflates (past : List UInt8) (kind : Kind) (payload data : List UInt8) : Prop :=
  ∀ frames, Carries t.role kind frames payload true →
    m.Reports t past (encodeAll frames) [.message ⟨kind, data⟩]

/-- However it is framed, it fails the connection, and nothing after it is delivered. -/
def Rejects (past : List UInt8) (kind : Kind) (payload : List UInt8) (fin : Bool) (fault : Fault) :
    Prop :=
  ∀ frames rest, Carries t.role kind frames payload fin →
    m.Reports t past (encodeAll frames ++ rest) [.failed fault]

/-- Whenever it takes a call to send a fragment, it writes one frame of that type. The payload is
`body`, and then the tail unless the fragment is the last. `P` holds of the data and `body`. -/
def Sends (P : (data body : List UInt8) → Prop) : Prop :=
  ∀ inputs call, IsFragment call →
    let outputs := (m.step t (m.reach t inputs) (.call call)).2
    outputs = [.plain (.event .refused)] ∨ ∃ (f : Frame) (body : List UInt8),
      outputs = [.plain (.sent f.encode)] ∧ f.length = f.payload.length ∧ f.opcode = call.opcode ∧
      f.fin = call.fin ∧ f.payload = body ++ (if call.fin then [] else tail) ∧ P call.payload body

/-- Each frame that it writes, whatever the cause, has `P`. -/
def Writes (P : Frame → Prop) : Prop :=
  ∀ inputs input bytes, .plain (.sent bytes) ∈ (m.step t (m.reach t inputs) input).2 →
    ∃ f : Frame, bytes = f.encode ∧ P f

/-- After any calls, it refuses just the calls that the plain model refuses. -/
def RefusesAsPlain : Prop :=
  ∀ (calls : List Call) (call : Call),
    (m.step t (m.reach t (calls.map .call)) (.call call)).2 = [.plain (.event .refused)] ↔
      (Wsfuzz.step t.toConfig (Wsfuzz.model.after t.toConfig {} (calls.map .call)) (.call call)).2 =
        [.event .refused]

/-- With a fault's report it sends a Close with the fault's code, unless it has sent a Close, and it
is then closed. -/
def ClosesOnFaults : Prop :=
  ∀ inputs input fault,
    let state := m.reach t inputs
    .failed fault ∈ (m.step t state input).2 →
      m.stage (m.step t state input).1 = .past .closed ∧ ∃ n, (m.step t state input).2 =
        .failed fault :: if m.stage state = .past .open then
          [.plain (t.control n .close (bigEndian 2 fault.code))] else []

end Machine

end Wsfuzz.Deflate
