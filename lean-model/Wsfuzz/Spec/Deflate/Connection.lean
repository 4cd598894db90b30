import Wsfuzz.Spec.Connection
import Wsfuzz.Spec.Deflate.Receiver
import Wsfuzz.Spec.Deflate.Sender

/-!
# The connection once compression is agreed (RFC 7692, 6)

States, replies and refusals are those of the plain connection.
-/

namespace Wsfuzz.Deflate

structure Connection where
  plain : Wsfuzz.Connection := {}
  compression : Compression := .idle .empty

namespace Connection

/-- What the plain connection did, with this state of the layer beside it. -/
@[inline] def lift (compression : Compression) (result : Wsfuzz.Connection × List Wsfuzz.Output) :
    Connection × List Output :=
  (⟨result.1, compression⟩, result.2.map .plain)

/-- Reports the fault, and sends a Close with its code unless one was sent. -/
def fail (t : Terms) (c : Wsfuzz.Connection) (fault : Fault) : Connection × List Output :=
  ({ plain := { phase := .closed } }, .failed fault ::
    if c.phase = .open then [.plain (c.emit t.toConfig (.close fault.code [])).2] else [])

@[inline] def receive (t : Terms) (c : Connection) (b : UInt8) : Connection × List Output :=
  let ⟨⟨phase, receiver, sender, framesSent⟩, compression⟩ := c
  let plain (receiver) : Wsfuzz.Connection := { phase, receiver, sender, framesSent }
  if phase = .closed then (⟨plain receiver, compression⟩, [])
  else match Receiver.next t ⟨receiver, compression⟩ b with
    | .ok r none => (⟨plain r.plain, r.compression⟩, [])
    | .ok r (some event) => lift r.compression ((plain r.plain).react t.toConfig event)
    | .broke rule => lift (.idle .empty) ((plain {}).react t.toConfig (.fail rule.code rule))
    | .failed fault => fail t (plain {}) fault

def send (t : Terms) (c : Connection) (call : Call) : Connection × List Output :=
  match c.plain.phase, c.plain.sender.next call with
  | .open, some sender =>
    let phase := if call.opcode = .close then .closing else .open
    ({ c with plain := { c.plain with phase, sender, framesSent := c.plain.framesSent + 1 } },
      [.plain (.sent (frameOf call (t.key c.plain.framesSent)).encode)])
  | _, _ => (c, [.plain (.event .refused)])

@[inline] def step (t : Terms) (c : Connection) : Input → Connection × List Output
  | .byte b => c.receive t b
  | .call call => c.send t call
  | .eof => lift c.compression c.plain.endTransport

end Connection

end Wsfuzz.Deflate
