import Wsfuzz.Spec.Interface

/-!
# A run of somebody else's implementation

What is stated of it, what it is given, and what it is seen to do. Unlike the model it cannot say
which byte caused what, so its acts are dated by the read or the call in which they happen.
-/

namespace Wsfuzz.Library

/-- How much is demanded: the MUSTs of RFC 6455, or the catalogue's strict reading too. -/
inductive Level
  | must | strict
  deriving DecidableEq, Repr

/-- What an implementation does itself and what it tells. The defaults demand the most. -/
structure Profile where
  reportsPings : Bool := true
  reportsPongs : Bool := true
  reportsClose : Bool := true
  answersPings : Bool := true
  answersClose : Bool := true
  validatesUtf8 : Bool := true
  /-- It draws its masking keys itself. -/
  choosesKeys : Bool := true
  noHeap : Bool := true
  /-- It sends each message back, and its echoes stand for its deliveries. -/
  echoes : Bool := false
  /-- Its limit binds each frame, and need not bind their sum. -/
  limitPerFrame : Bool := false
  /-- Control frames count against its limit. -/
  limitBindsControl : Bool := false
  /-- It may refuse a size that equals its limit. -/
  limitExclusive : Bool := false
  deriving DecidableEq, Repr

/-- The limit is the implementation's own (10.4), so no way of counting it breaks a MUST. -/
def Profile.anyLimit (p : Profile) : Profile :=
  { p with limitPerFrame := true, limitBindsControl := true, limitExclusive := true }

inductive Step
  | read (bytes : List UInt8)
  | call (call : Call)
  /-- The end of the transport. -/
  | eof
  deriving DecidableEq, Repr

def Step.bytes : Step → List UInt8
  | .read bytes => bytes
  | _ => []

def Step.call? : Step → Option Call
  | .call asked => some asked
  | _ => none

structure Script where
  role : Role
  limit : Nat
  steps : List Step
  deriving Repr

inductive Act
  | message (message : Message)
  | ping (data : List UInt8)
  | pong (data : List UInt8)
  /-- It tells of a Close. Some tell of a failure in this way too. -/
  | close (code : Nat) (reason : List UInt8)
  | failure
  /-- It did not take the call. -/
  | refused
  /-- Bytes written to the transport, in any pieces. -/
  | wrote (bytes : List UInt8)
  | state (phase : Phase)
  /-- It made no progress. -/
  | stalled
  /-- It used the heap. -/
  | allocated
  deriving DecidableEq, Repr

def written (acts : List Act) : List UInt8 := acts.flatMap fun | .wrote bytes => bytes | _ => []

def reportedMessages (acts : List Act) : List Message :=
  acts.filterMap fun | .message message => some message | _ => none

/-- The states that are reported. -/
def phases (acts : List Act) : List Phase := acts.filterMap fun | .state s => some s | _ => none

/-- The act that tells the application of the event. -/
def Act.of : Event → Act
  | .message content => .message content
  | .ping data => .ping data
  | .pong data => .pong data
  | .close code reason => .close code reason
  | .fail _ _ => .failure
  | .refused => .refused

/-- The acts of each step. After each, the implementation runs until it has nothing left to do. -/
abbrev Trace := List (List Act)

end Wsfuzz.Library
