import Wsfuzz.Spec.Handshake.Parser
import Wsfuzz.Spec.Handshake.Writer
import Wsfuzz.Spec.Read

/-!
# A connection from its opening handshake on (RFC 6455, 4)

`start` and `step` wrap the connection of `Spec/Connection.lean`, which takes over at the head's end.
-/

namespace Wsfuzz.Handshake

inductive State
  | handshaking (pending : Pending)
  | past (connection : Connection)

def State.stage : State → Stage
  | .handshaking _ => .handshaking
  | .past connection => .past connection.phase

def State.closed : State := .past { phase := .closed }

def fail (s : Setup) (fault : Fault) : State × List Output :=
  (.closed, match s.cfg.role with
    | .server => [.failed fault.status fault, .head fault.refusal.encode]
    | .client => [.failed 0 fault])

/-- The first of a server's own subprotocols that was offered, or no bytes. -/
def Setup.choice (s : Setup) (request : Head) : Bytes :=
  (s.subprotocols.find? (elements request.protocols).contains).getD []

/-- What a whole head brings about. -/
def conclude (s : Setup) (lines : List Bytes) : State × List Output :=
  let h := Head.ofLines lines
  match s.cfg.role with
  | .server =>
    match requestFault lines with
    | some fault => fail s fault
    | none =>
      if s.hasValidFields then
        (.past {}, [.opened (s.choice h), .head (s.answer (h.keys.headD []) (s.choice h)).encode])
      else fail s .badString
  | .client =>
    match responseFault s lines with
    | some fault => fail s fault
    | none => (.past {}, [.opened (h.protocols.headD [])])

/-- The first state. A client sends its request. -/
def start (s : Setup) : State × List Output :=
  match s.cfg.role with
  | .server => (.handshaking {}, [])
  | .client =>
    if s.FitRequest then (.handshaking {}, [.head s.request.encode]) else fail s .badString

@[inline] def Pending.receive (s : Setup) (p : Pending) (b : UInt8) : State × List Output :=
  match p.next s.headLimit b with
  | .more p => (.handshaking p, [])
  | .whole lines => conclude s lines
  | .broken fault => fail s fault

def step (s : Setup) : State → Input → State × List Output
  | .handshaking p, .byte b => p.receive s b
  | .handshaking p, .call _ => (.handshaking p, [.plain (.event .refused)])
  | .handshaking _, .eof => (.closed, [.plain (.event (.close 1006 []))])
  | .past c, input =>
    let (c, outputs) := Wsfuzz.step s.cfg c input
    (.past c, outputs.map .plain)

/-! ## Whole reads -/

/-- What one byte of a read brought about: outputs, a change of stage, or both. -/
structure Effect where
  /-- How many bytes of the read were taken, this one included. -/
  consumed : Nat
  outputs : List Output
  /-- The stage after this byte. -/
  stage : Stage
  deriving DecidableEq, Repr

/-- The effect of a frame's byte, when `n` bytes of the read came before the frames. -/
def Effect.ofPlain (n : Nat) (e : Wsfuzz.Effect) : Effect :=
  ⟨n + e.consumed, e.outputs.map .plain, .past e.phase⟩

/-- Takes the bytes from `i` on as a head's, and hands those after its end to `frames`. -/
def readHead (frames : Connection → ByteArray → Connection × Array Wsfuzz.Effect) (s : Setup)
    (data : ByteArray) (i : Nat) (p : Pending) : State × Array Effect :=
  if h : i < data.size then
    match p.receive s data[i] with
    | (.handshaking p, _) => readHead frames s data (i + 1) p
    | (.past c, outputs) =>
      let (last, effects) := frames c (data.extract (i + 1) data.size)
      (.past last, #[⟨i + 1, outputs, .past c.phase⟩] ++ effects.map (.ofPlain (i + 1)))
  else (.handshaking p, #[])
termination_by data.size - i

def readWith (frames : Connection → ByteArray → Connection × Array Wsfuzz.Effect) (s : Setup) :
    State → ByteArray → State × Array Effect
  | .handshaking p, data => readHead frames s data 0 p
  | .past c, data =>
    let (c, effects) := frames c data
    (.past c, effects.map (.ofPlain 0))

def read (s : Setup) (state : State) (data : ByteArray) : State × Array Effect :=
  readWith (Wsfuzz.read s.cfg) s state data

end Wsfuzz.Handshake
