import Wsfuzz.Spec.Library.Turn

/-!
# What the turns so far add up to

A turn is judged by itself and by a summary of the turns before it. This file says what the summary
holds, and how a turn adds to it.
-/

namespace Wsfuzz.Library

structure History where
  /-- The calls that it took. -/
  calls : List Call := []
  /-- The frames that it wrote. -/
  sent : List Placed := []
  /-- The states that it reported. -/
  states : List Phase := []
  /-- It has taken a call to close, and from then on may discard what it reads. -/
  closing : Bool := false
  /-- The outgoing message after the calls that it took before closing. It is `none` once it has
  taken an invalid call, since nobody can say what it made of that. -/
  sender : Option Sender := some .idle
  /-- It has told of a failure. -/
  failed : Bool := false
  /-- It has shown an end, or the transport has ended. -/
  ended : Bool := false
  /-- The Close or the invalid frame that came while it was live, and whether that may pass. -/
  stop : Option Bool := none
  /-- A Close came while it was live, and it had no reason to refuse that or a frame before it. -/
  readClose : Bool := false
  /-- A turn in which it was live `Unbinds`. -/
  unbound : Bool := false
  /-- The control frames that it was given cause to send while it was live. -/
  caused : List (Opcode × List UInt8) := []
  /-- The payload of the latest Ping, until a Pong echoes it. -/
  unanswered : Option (List UInt8) := none

/-- The connection goes on, and the implementation has to follow it. -/
def History.Live (h : History) : Prop := h.ended = false ∧ h.stop = none
  deriving Decidable

/-- The newest turn of a run, and what it is judged by. -/
structure Case where
  declared : Profile
  level : Level
  role : Role
  past : History
  now : Turn

/-! Each definition below counts the newest turn in. -/

namespace Case

variable (c : Case)

def IsClosing : Prop := c.past.closing ∨ ∃ call ∈ c.now.takenCall, call.opcode = .close
  deriving Decidable

/-- The profile that the turn is held to. -/
def profile : Profile := if c.level = .must ∨ c.IsClosing then c.declared.anyLimit else c.declared

/-- It shows that the connection is over: it says so, or sends a Close that no call asked for. -/
def EndsNow : Prop :=
  .failure ∈ c.now.acts ∨ c.now.reportedClose.isSome ∨ .closed ∈ c.now.reportedStates ∨
    c.now.sentClose.isSome ∧ ¬ c.IsClosing
  deriving Decidable

def Ended : Prop := c.past.ended ∨ c.EndsNow ∨ c.now.step = .eof
  deriving Decidable

def stop : Option Bool :=
  if c.past.Live then (c.now.stop c.profile).map (·.MayPass c.profile) else c.past.stop

/-- The connection is still live after the turn. -/
def Lasts : Prop := ¬ c.Ended ∧ c.stop = none
  deriving Decidable

def calls : List Call := c.past.calls ++ c.now.takenCall.toList

def sent : List Placed := c.past.sent ++ c.now.sent

def states : List Phase := c.past.states ++ c.now.reportedStates

def sender : Option Sender :=
  match c.now.takenCall with
  | some call => if c.past.closing then c.past.sender else c.past.sender.bind (·.next call)
  | none => c.past.sender

def HasReadClose : Prop := c.past.readClose ∨ c.past.Live ∧ (c.now.sureClose c.profile).isSome
  deriving Decidable

def HasUnbound : Prop := c.past.unbound ∨ c.past.Live ∧ c.now.Unbinds c.profile
  deriving Decidable

/-- The payloads of the turn's Pings, up to any frame at which reading stops. -/
def pings : List (List UInt8) := payloads .ping (c.now.passed c.profile)

def caused : List (Opcode × List UInt8) :=
  if c.past.Live then
    c.pings.map (.pong, ·) ++ c.now.takenCall.toList.map (fun call => (call.opcode, call.payload))
      ++ c.past.caused
  else c.past.caused

def unanswered : Option (List UInt8) :=
  if c.past.Live then (c.pings.getLast?.or c.past.unanswered).filter (· ∉ payloads .pong c.now.sent)
  else c.past.unanswered

/-- The past of the next turn. -/
def history : History where
  calls := c.calls
  sent := c.sent
  states := c.states
  closing := c.IsClosing
  sender := c.sender
  failed := c.past.failed ∨ .failure ∈ c.now.acts
  ended := c.Ended
  stop := c.stop
  readClose := c.HasReadClose
  unbound := c.HasUnbound
  caused := c.caused
  unanswered := c.unanswered

end Case

/-- Each turn, with the summary of those before it. -/
def cases (p : Profile) (level : Level) (role : Role) (past : History) : List Turn → List Case
  | [] => []
  | now :: turns =>
    let c : Case := { declared := p, level, role, past, now }
    c :: cases p level role c.history turns

end Wsfuzz.Library
