import Wsfuzz.Spec.Frame
import Wsfuzz.Spec.Interface
import Wsfuzz.Spec.Utf8

/-!
# Sending (RFC 6455, 6.1)

The frame that a call stands for, and whether it may follow those already sent.
-/

namespace Wsfuzz

def Kind.opcode : Kind → Opcode
  | .text => .text
  | .binary => .binary

def Call.opcode : Call → Opcode
  | .start kind _ _ => kind.opcode
  | .continuation _ _ => .continuation
  | .ping _ => .ping
  | .pong _ => .pong
  | .close _ _ | .emptyClose => .close

def Call.fin : Call → Bool
  | .start _ fin _ | .continuation fin _ => fin
  | _ => true

def Call.payload : Call → List UInt8
  | .start _ _ data | .continuation _ data | .ping data | .pong data => data
  | .close code reason => bigEndian 2 code ++ reason
  | .emptyClose => []

def Call.frame (call : Call) (key : Option Key) : Frame :=
  .make call.fin call.opcode key call.payload

/-- The key for the `n`th frame sent: a client masks, and a server does not (5.1). -/
def Config.key (cfg : Config) (n : Nat) : Option Key :=
  match cfg.role with
  | .server => none
  | .client => some (cfg.keys n)

/-- The outgoing message that is unfinished, if any. -/
inductive Sender
  | idle
  | binary
  | text (utf8 : Utf8.State)
  deriving DecidableEq

namespace Sender

def begin : Kind → Sender
  | .text => .text .start
  | .binary => .binary

/-- Adds a fragment to the unfinished message. A character may straddle fragments (5.6). -/
def extend (s : Sender) (fin : Bool) (data : List UInt8) : Option Sender :=
  match s with
  | .idle => none
  | .binary => some (if fin then .idle else .binary)
  | .text utf8 =>
    match Utf8.feed utf8 data with
    | none => none
    | some utf8 => if fin then if utf8 = .start then some .idle else none else some (.text utf8)

/-- The state after a call, or `none` if the call must be refused. -/
def next (s : Sender) (call : Call) : Option Sender :=
  if (if call.opcode.isControl then 126 else 2 ^ 63) ≤ call.payload.length then none
  else match call with
    | .start kind fin data => if s = .idle then (begin kind).extend fin data else none
    | .continuation fin data => s.extend fin data
    | .close code reason =>
      if ValidCloseCode code ∧ Utf8.feed .start reason = some .start then some s else none
    | .ping _ | .pong _ | .emptyClose => some s

end Sender

end Wsfuzz
