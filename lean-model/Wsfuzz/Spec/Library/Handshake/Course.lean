import Wsfuzz.Spec.Library.Allowed
import Wsfuzz.Spec.Library.Handshake.Allowed

/-!
# A connection from its start

A run is cut at the end of the received head. What comes before is an `Exchange`, and what comes
after is a script and a trace for `Library.Allowed`.
-/

namespace Wsfuzz.Handshake

open Library (Act Level Step)

inductive Deed
  | opened (subprotocol : Bytes)
  | act (act : Act)
  deriving DecidableEq

def actsOf (deeds : List Deed) : List Act := deeds.filterMap fun | .act act => some act | _ => none

def Deed.subprotocol? : Deed → Option Bytes
  | .opened subprotocol => some subprotocol
  | _ => none

/-- 1006 tells of the transport's end, and not of a frame. -/
def Deed.tellsOfFrame : Deed → Bool
  | .act (.message _) | .act (.ping _) | .act (.pong _) => true
  | .act (.close code _) => code != 1006
  | _ => false

def Deed.tellsOfEnd : Deed → Bool
  | .act (.close ..) | .act .failure => true
  | _ => false

def Observation.of (deeds : List Deed) : Observation where
  written := Library.written (actsOf deeds)
  opened := deeds.findSome? (·.subprotocol?)
  ended := deeds.any (·.tellsOfEnd)
  acted := (deeds.takeWhile (·.subprotocol?.isNone)).any (·.tellsOfFrame)

/-- How many steps come before the read that holds the `n`th byte. -/
def stepsBefore (n : Nat) : List Step → Nat
  | [] => 0
  | step :: steps => if n ≤ step.bytes.length then 0 else stepsBefore (n - step.bytes.length) steps + 1

/-- The acts without the first `n` bytes that they write. -/
def dropWritten (n : Nat) : List Act → List Act
  | [] => []
  | .wrote bytes :: acts =>
    if n = 0 then .wrote bytes :: acts
    else if n < bytes.length then .wrote (bytes.drop n) :: acts
    else dropWritten (n - bytes.length) acts
  | act :: acts => act :: dropWritten n acts

structure Course where
  script : Library.Script
  strings : Strings
  /-- What it did when the connection was made. -/
  first : List Deed
  /-- What it did in each step. -/
  trace : List (List Deed)
  /-- As `Setup.hash`. -/
  hash : Bytes → Bytes := sha1

namespace Course

variable (c : Course)

def received : Bytes := (c.script.steps.takeWhile (· ≠ .eof)).flatMap (·.bytes)

/-- The index of the read that ends the received head, or else the number of steps. -/
def decisive : Nat :=
  let head := Lenient.of c.received
  if head.complete then stepsBefore head.size c.script.steps else c.script.steps.length

def seenAfter (steps : Nat) : Observation := .of (c.first ++ (c.trace.take steps).flatten)

def exchange (profile : Profile) : Exchange where
  role := c.script.role
  profile := profile
  strings := c.strings
  received := c.received
  before := c.seenAfter c.decisive
  after := c.seenAfter (c.decisive + 1)
  hash := c.hash

/-- The bytes after the head in the read that ends it. -/
def surplus : Bytes :=
  ((c.script.steps.take (c.decisive + 1)).flatMap (·.bytes)).drop (Lenient.of c.received).size

def framesScript : Library.Script :=
  { c.script with steps := .read c.surplus :: c.script.steps.drop (c.decisive + 1) }

/-- The acts from that read on, without the bytes of a server's answer. -/
def framesTrace : Library.Trace :=
  let e := c.exchange {}
  let answer :=
    if e.role = .server then e.after.written.length - e.ours.rest.length - e.before.written.length
    else 0
  ((c.trace.drop c.decisive).map actsOf).modifyHead (dropWritten answer)

/-- It has opened, and there is no doubt where either head ends. A client must wait for the answer,
so no MUST says what a server makes of bytes that come with the request (H-11). -/
def HandsOver (level : Level) : Prop :=
  let e := c.exchange {}
  e.after.opened.isSome ∧ e.HasValidStrings ∧ e.theirs.complete ∧ ¬ e.theirs.Odd ∧
    if e.role = .server then
      e.ours.status = some 101 ∧ e.theirs.head.hasBody = false ∧ (level = .strict ∨ c.surplus = [])
    else e.theirs.status = some 101 ∧ e.theirs.head.Unframed
  deriving Decidable

end Course

/-- The handshake is allowed, and so is all that follows the opening. -/
def AllowedFromStart (level : Level) (opening : Profile) (p : Library.Profile) (c : Course) : Prop :=
  c.trace.length = c.script.steps.length ∧ Allowed level (c.exchange opening) ∧
    (c.HandsOver level → Library.Allowed level p c.framesScript c.framesTrace)
  deriving Decidable

end Wsfuzz.Handshake
