import Wsfuzz.Spec.Library.Handshake.Lenient
import Wsfuzz.Spec.Library.Run

/-!
# The opening handshake of somebody else's implementation

What is stated of it, what it is given, and what it is seen to do.
-/

namespace Wsfuzz.Handshake

/-- The defaults demand the most of an implementation with no known limit. -/
structure Profile where
  /-- The versions other than 13 that its refusals advertise. -/
  versions : List Nat := []
  headLimit : Option Nat := none
  /-- Its policy admits the request's path and host. -/
  admits : Bool := true
  reportsSubprotocol : Bool := true

/-- All that it has done up to some moment. -/
structure Observation where
  written : Bytes := []
  /-- The subprotocol with which it reported the opening, empty for none. -/
  opened : Option Bytes := none
  ended : Bool := false
  /-- It reported a frame while it had not yet reported the opening. -/
  acted : Bool := false
  deriving DecidableEq

structure Exchange where
  role : Role
  profile : Profile := {}
  strings : Strings := {}
  /-- All that the peer sent before any end of the transport. -/
  received : Bytes
  /-- Before the read that holds the last byte of the received head. -/
  before : Observation
  /-- At the end of that read. If the head is not complete, both hold all that it did. -/
  after : Observation
  /-- As `Setup.hash`. -/
  hash : Bytes → Bytes := sha1

namespace Exchange

variable (e : Exchange)

/-- The head that it received. -/
def theirs : Lenient := .of e.received

/-- A server's answer, or a client's request. -/
def ours : Lenient :=
  match e.role with
  | .server => .answer e.after.written
  | .client => .of e.before.written

def HasValidStrings : Prop :=
  if e.role = .server then e.strings.subprotocols.all isToken ∧ e.strings.hasValidFields
  else e.strings.FitRequest
  deriving Decidable

/-- It has reported the opening or, as a server, has written a 101. -/
def Opens (seen : Observation) : Prop :=
  seen.opened.isSome ∨ e.role = .server ∧ (Lenient.answer seen.written).status = some 101
  deriving Decidable

end Exchange

end Wsfuzz.Handshake
