import Wsfuzz.Spec.Decoder
import Wsfuzz.Spec.Utf8

/-!
# The message layer (RFC 6455, 5.4 to 5.6 and 8.1)

Joins fragments into messages, collects the payloads of control frames beside them, and judges the
rules that the frame layer leaves.
-/

namespace Wsfuzz

/-- The payload collected so far. -/
structure Buffer where
  /-- Newest first, so that a byte costs the same however many came before. -/
  reversed : List UInt8 := []
  size : Nat := 0
  /-- The validator's state after those of the bytes that are text. -/
  utf8 : Utf8.State := .start
  deriving DecidableEq

namespace Buffer

def bytes (buffer : Buffer) : List UInt8 := buffer.reversed.reverse

@[inline] def push (buffer : Buffer) (b : UInt8) : Buffer :=
  { buffer with reversed := b :: buffer.reversed, size := buffer.size + 1 }

@[inline] def pushText (buffer : Buffer) (b : UInt8) : Except Rule Buffer :=
  match Utf8.next buffer.utf8 b with
  | none => .error .badUtf8
  | some utf8 => .ok { buffer.push b with utf8 }

/-- A Close's body is a code of two bytes and then text (5.5.1). -/
def pushClose (buffer : Buffer) (b : UInt8) : Except Rule Buffer :=
  if 2 ≤ buffer.size then buffer.pushText b
  else if buffer.size = 1 ∧ ¬ ValidCloseCode (ofBigEndian (buffer.push b).bytes) then
    .error .badCloseCode
  else .ok (buffer.push b)

/-- The whole payload, unless it ends inside a character. -/
def finish (buffer : Buffer) : Except Rule (List UInt8) :=
  if buffer.utf8 = .start then .ok buffer.bytes else .error .badUtf8

end Buffer

/-- The event for a control frame. An empty Close is reported as 1005 (7.1.5). -/
def controlEvent (op : Opcode) (payload : List UInt8) : Event :=
  if op = .ping then .ping payload
  else if op = .pong then .pong payload
  else if payload = [] then .close 1005 []
  else .close (ofBigEndian (payload.take 2)) (payload.drop 2)

structure Assembler where
  /-- The type of the message in progress, if there is one. -/
  kind : Option Kind := none
  message : Buffer := {}
  control : Buffer := {}
  deriving DecidableEq

namespace Assembler

def takeOpcode (a : Assembler) (op : Opcode) : Except Rule Assembler :=
  if op.isControl then .ok a
  else if op = .continuation then if a.kind = none then .error .strayContinuation else .ok a
  else if a.kind ≠ none then .error .interleavedMessage
  else .ok { a with kind := some (if op = .text then .text else .binary) }

def takeLength (limit : Nat) (a : Assembler) (op : Opcode) (length : Nat) : Except Rule Assembler :=
  if op.isControl = false ∧ limit < a.message.size + length then .error .overLimit else .ok a

@[inline] def takePayload (a : Assembler) (op : Opcode) (b : UInt8) : Except Rule Assembler :=
  if op = .close then return { a with control := ← a.control.pushClose b }
  else if op.isControl then return { a with control := a.control.push b }
  else if a.kind = some .text then return { a with message := ← a.message.pushText b }
  else return { a with message := a.message.push b }

@[inline] def take (limit : Nat) (a : Assembler) : Field → Except Rule Assembler
  | .nothing => .ok a
  | .opcode op => a.takeOpcode op
  | .length op length => a.takeLength limit op length
  | .payload op b => a.takePayload op b

/-- A frame has ended: a control frame is reported, and a final fragment delivers its message. -/
def endFrame (a : Assembler) (h : Header) : Except Rule (Assembler × Option Event) :=
  if h.opcode.isControl then do
    let payload ← a.control.finish
    return ({ a with control := {} }, some (controlEvent h.opcode payload))
  else if h.fin then do
    let data ← a.message.finish
    return ({}, a.kind.map fun kind => .message ⟨kind, data⟩)
  else return (a, none)

end Assembler

end Wsfuzz
