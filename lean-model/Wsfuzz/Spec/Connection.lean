import Wsfuzz.Spec.Receiver
import Wsfuzz.Spec.Sender

/-!
# The connection (RFC 6455, 5.5 and 7)

`step` is the model: a state and one input give a state and outputs.
-/

namespace Wsfuzz

structure Connection where
  phase : Phase := .open
  receiver : Receiver := {}
  sender : Sender := .idle
  /-- Also the index of a client's next key. -/
  framesSent : Nat := 0
  deriving DecidableEq

/-- The frame that answers an event. A Close is sent only if none was (5.5.1, 7.1.7). -/
def Event.reply (phase : Phase) : Event → Option Call
  | .ping data => some (.pong data)
  | .close code _ =>
    if phase = .open then some (if code = 1005 then .emptyClose else .close code []) else none
  | .fail code _ => if phase = .open then some (.close code []) else none
  | _ => none

/-- The event ends the connection. -/
def Event.isFinal : Event → Bool
  | .close _ _ | .fail _ _ => true
  | _ => false

namespace Connection

/-- Writes one frame. -/
def emit (cfg : Config) (c : Connection) (call : Call) : Connection × Output :=
  ({ c with framesSent := c.framesSent + 1 }, .sent (call.frame (cfg.key c.framesSent)).encode)

/-- Reports what was received, and answers it. -/
def react (cfg : Config) (c : Connection) (event : Event) : Connection × List Output :=
  let next := { c with phase := if event.isFinal then .closed else c.phase }
  match event.reply c.phase with
  | none => (next, [.event event])
  | some call =>
    let (next, frame) := next.emit cfg call
    (next, [.event event, frame])

@[inline] def receive (cfg : Config) (c : Connection) (b : UInt8) : Connection × List Output :=
  if c.phase = .closed then (c, [])
  else match c.receiver.next cfg b with
    | .ok (receiver, none) => ({ c with receiver }, [])
    | .ok (receiver, some event) => react cfg { c with receiver } event
    | .error rule => react cfg { c with receiver := {} } (.fail rule.code rule)

def send (cfg : Config) (c : Connection) (call : Call) : Connection × List Output :=
  match c.phase, c.sender.next call with
  | .open, some sender =>
    let phase := if call.opcode = .close then .closing else .open
    let (next, frame) := emit cfg { c with phase, sender } call
    (next, [frame])
  | _, _ => (c, [.event .refused])

/-- The transport ended with no Close from the peer (7.1.5). -/
def endTransport (c : Connection) : Connection × List Output :=
  if c.phase = .closed then (c, []) else ({ c with phase := .closed }, [.event (.close 1006 [])])

end Connection

@[inline] def step (cfg : Config) (c : Connection) : Input → Connection × List Output
  | .byte b => c.receive cfg b
  | .call call => c.send cfg call
  | .eof => c.endTransport

end Wsfuzz
