import Wsfuzz.Spec.Library.Placed
import Wsfuzz.Spec.Library.Split
import Wsfuzz.Spec.Observe

/-!
# A run, turn by turn

A turn is one step of the script with the acts that it brought, and both directions read as frames.
-/

namespace Wsfuzz.Library

structure Turn where
  step : Step
  acts : List Act
  /-- The peer's frames whose last byte came in this step. -/
  arrived : List Placed
  /-- The peer's frame that this step stops inside, as the rest of the script continues it. -/
  begun : Option Placed
  /-- The frames written in this step. -/
  sent : List Placed
  /-- What was written after the last of them. -/
  leftover : List UInt8

/-- The frame that `unread` starts, as the steps continue it. -/
def begunFrame (ctx : Context) (unread : List UInt8) (steps : List Step) : Option Placed :=
  if unread = [] then none
  else
    let all := unread ++ steps.flatMap Step.bytes
    some { ctx, frame := .parse all, finishes := (Header.parse all).frameSize ≤ all.length }

/-- `unread` starts the peer's next frame, and the contexts are those of the next frames. -/
def turnsFrom (incoming outgoing : Context) (unread : List UInt8) : List Step → Trace → List Turn
  | step :: steps, acts :: trace =>
    let (arrived, unread) := split (unread ++ step.bytes)
    let (sent, leftover) := split (written acts)
    let next := incoming.afterAll arrived
    { step, acts, leftover, arrived := place incoming arrived, sent := place outgoing sent
      begun := begunFrame next unread steps } ::
      turnsFrom next (outgoing.afterAll sent) unread steps trace
  | _, _ => []

/-- The context in which the peer reads the first frame that `role` sends. No size is too large. -/
def outgoingStart (role : Role) : Context := { role := role.peer, limit := 0 }

def Script.turns (script : Script) (trace : Trace) : List Turn :=
  turnsFrom { role := script.role, limit := script.limit } (outgoingStart script.role) []
    script.steps trace

namespace Turn

variable (p : Profile) (t : Turn)

def delivered : List Message :=
  if p.echoes then messages (told t.sent) else reportedMessages t.acts

def reportedPings : List (List UInt8) := t.acts.filterMap fun | .ping d => some d | _ => none

def reportedPongs : List (List UInt8) := t.acts.filterMap fun | .pong d => some d | _ => none

/-- The code and the reason of the first Close that it tells of. -/
def reportedClose : Option (Nat × List UInt8) :=
  t.acts.findSome? fun | .close code reason => some (code, reason) | _ => none

def reportedStates : List Phase := phases t.acts

def sentClose : Option Placed := t.sent.find? (·.IsClose)

/-- The step's call, unless it was refused. -/
def takenCall : Option Call := if .refused ∈ t.acts then none else t.step.call?

/-- The arrived frames before the first that is a Close or must be refused. -/
def passed : List Placed := t.arrived.takeWhile fun f => f.MayPass p ∧ ¬ f.IsClose

/-- That frame, after which nothing is to be read. -/
def stop : Option Placed := t.arrived[(t.passed p).length]?

/-- The arrived frames before the first that is a Close or may be refused. -/
def sure : List Placed := t.arrived.takeWhile fun f => f.MustPass p ∧ ¬ f.IsClose

/-- The peer's Close, if nothing up to and including it may be refused. -/
def sureClose : Option Placed := t.arrived[(t.sure p).length]?.filter (·.MustPass p)

/-- The last frame that the implementation had cause to look at, unless it simply passed. -/
def last : Option Placed := (t.stop p).or t.begun

/-- The frames up to that one which may be refused. -/
def refusable : List Placed := (t.passed p ++ (t.last p).toList).filter (¬ ·.MustPass p)

/-- No MUST says how the implementation reads on from here: the peer has closed (1.4), or has broken
a rule that binds only itself. -/
def Unbinds : Prop :=
  (∃ f ∈ t.stop p, f.MayPass p) ∨ ∃ f ∈ t.last p, f.BindsOnlySender
  deriving Decidable

/-- It tells of `close` as of a sound closing handshake, with no sign of a failure. -/
def TakesAsValid (close : Placed) : Prop :=
  .failure ∉ t.acts ∧ (∀ f ∈ t.sentClose, ¬ FailureCode f.code) ∧
    ∃ report ∈ t.reportedClose, ¬ FailureCode report.1 ∧
      (report.1 = close.code ∨ close.frame.payload.length = 1)
  deriving Decidable

end Turn

end Wsfuzz.Library
