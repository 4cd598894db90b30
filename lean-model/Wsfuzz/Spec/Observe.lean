import Wsfuzz.Spec.Machine
import Wsfuzz.Spec.Outcome

/-!
# The words in which the properties of receiving are stated

Each is defined by a machine's inputs, outputs and phase alone. In particular, "at a frame boundary"
and "inside a message" are facts about the bytes received, not about the machine's own bookkeeping.
-/

namespace Wsfuzz

/-- The events that the peer or the transport caused: all but refusals of calls. -/
def heard (outputs : List Output) : List Event := (events outputs).filter (· ≠ .refused)

def messages (events : List Event) : List Message :=
  events.filterMap fun | .message message => some message | _ => none

/-- The frames that are not control frames. -/
def dataFrames (frames : List Frame) : List Frame := frames.filter (!·.opcode.isControl)

/-- The frame may stand between the first and the final fragment of a message (5.4). -/
def Frame.IsInner (f : Frame) : Prop :=
  f.opcode = .continuation ∧ f.fin = false ∨ f.opcode = .ping ∨ f.opcode = .pong
  deriving Decidable

/-- The frames of one fragmented message (5.4), with any Pings and Pongs between them. -/
inductive Fragmented (kind : Kind) : List Frame → Prop
  | intro {first last : Frame} (middle : List Frame) :
    first.opcode = kind.opcode ∧ first.fin = false → (∀ f ∈ middle, f.IsInner) →
    last.opcode = .continuation ∧ last.fin → Fragmented kind (first :: middle ++ [last])

/-- The frame is a Close with this code and reason. An empty one counts as 1005 (7.1.5). -/
def Frame.IsClose (f : Frame) (code : Nat) (reason : List UInt8) : Prop :=
  f.opcode = .close ∧ (f.payload = [] ∧ code = 1005 ∧ reason = [] ∨
    code < 2 ^ 16 ∧ f.payload = bigEndian 2 code ++ reason)
  deriving Decidable

/-- A control frame, sent as the `n`th frame. X-01 says what `n` is. -/
def Config.control (cfg : Config) (n : Nat) (op : Opcode) (payload : List UInt8) : Output :=
  .sent (Frame.make true op (cfg.key n) payload).encode

namespace Machine

variable (m : Machine) (cfg : Config) (s : m.State)

/-- What the bytes bring about. -/
def feed (bytes : List UInt8) : List Output := m.outputs cfg s (bytes.map .byte)

/-- The state after the bytes. -/
def fed (bytes : List UInt8) : m.State := m.after cfg s (bytes.map .byte)

/-- `s` is not closed, and is reached by a history whose received bytes are whole frames, with any
calls between any two bytes. `ctx` is what those frames leave for the next. -/
def AtBoundary (ctx : Context) : Prop :=
  m.phase s ≠ .closed ∧ ∃ history frames, m.after cfg m.init history = s ∧
    received history = encodeAll frames ∧ (∀ f ∈ frames, f.WellFormed) ∧
    cfg.start.afterAll frames = ctx

/-- The last of the bytes brings exactly these outputs and this phase, and none before it brings any
output. -/
def Answers (bytes : List UInt8) (outputs : List Output) (phase : Phase) : Prop :=
  m.feed cfg s bytes.dropLast = [] ∧ m.feed cfg s bytes = outputs ∧
    m.phase (m.fed cfg s bytes) = phase
  deriving Decidable

/-- The last of the bytes fails the connection (7.1.7): that is reported, a Close holding just the
code is sent unless one was, and the connection is closed. -/
def Fails (bytes : List UInt8) (code : Nat) (rule : Rule) : Prop :=
  ∃ n, m.Answers cfg s bytes
    (.event (.fail code rule) ::
      if m.phase s = .open then [cfg.control n .close (bigEndian 2 code)] else [])
    .closed

/-- Whatever calls fall between the bytes, the last of them delivers this message, and there is no
other. -/
def Delivers (bytes : List UInt8) (message : Message) : Prop :=
  ∀ inputs, .eof ∉ inputs → received inputs <+: bytes →
    messages (heard (m.outputs cfg s inputs)) = if received inputs = bytes then [message] else []

end Machine

end Wsfuzz
