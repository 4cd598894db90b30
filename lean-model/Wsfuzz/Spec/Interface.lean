import Wsfuzz.Spec.Mask
import Wsfuzz.Spec.Rule

/-!
# What goes into a connection and what comes out
-/

namespace Wsfuzz

inductive Role
  | server | client
  deriving DecidableEq, Repr

def Role.peer : Role → Role
  | .server => .client
  | .client => .server

/-- What stays fixed for the life of a connection. -/
structure Config where
  role : Role
  /-- The size of the largest message that may be received. -/
  limit : Nat
  /-- A client masks the `n`th frame that it sends, counting from zero, with `keys n`. -/
  keys : Nat → Key

/-- The states of 7.1.3 and 7.1.4. In `closing` our Close is sent and the peer's has not come. -/
inductive Phase
  | open | closing | closed
  deriving DecidableEq, Repr

/-- The two types of message (5.6). -/
inductive Kind
  | text | binary
  deriving DecidableEq, Repr

structure Message where
  kind : Kind
  data : List UInt8
  deriving DecidableEq, Repr

/-- One frame that the application asks to send. -/
inductive Call
  /-- The first frame of a message, and with `fin` also its last. -/
  | start (kind : Kind) (fin : Bool) (data : List UInt8)
  | continuation (fin : Bool) (data : List UInt8)
  | ping (data : List UInt8)
  | pong (data : List UInt8)
  | close (code : Nat) (reason : List UInt8)
  | emptyClose
  deriving DecidableEq, Repr

inductive Input
  /-- One byte from the peer. -/
  | byte (b : UInt8)
  | call (call : Call)
  /-- The end of the transport. -/
  | eof
  deriving DecidableEq, Repr

/-- What the application is told. -/
inductive Event
  | message (message : Message)
  | ping (data : List UInt8)
  | pong (data : List UInt8)
  /-- The peer's Close, with 1005 if it was empty, or the end of the transport, with 1006. -/
  | close (code : Nat) (reason : List UInt8)
  | fail (code : Nat) (rule : Rule)
  /-- The call sent nothing. -/
  | refused
  deriving DecidableEq, Repr

inductive Output
  | event (event : Event)
  /-- The bytes of one frame, written to the transport. -/
  | sent (bytes : List UInt8)
  deriving DecidableEq, Repr

/-- The bytes that came from the peer. -/
def received (inputs : List Input) : List UInt8 :=
  inputs.filterMap fun | .byte b => some b | _ => none

def events (outputs : List Output) : List Event :=
  outputs.filterMap fun | .event e => some e | _ => none

/-- The bytes that went to the peer. -/
def sentBytes (outputs : List Output) : List UInt8 :=
  outputs.flatMap fun | .sent bytes => bytes | _ => []

end Wsfuzz
