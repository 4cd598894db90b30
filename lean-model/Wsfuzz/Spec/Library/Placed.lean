import Wsfuzz.Spec.Library.Codes
import Wsfuzz.Spec.Library.Run
import Wsfuzz.Spec.Outcome
import Wsfuzz.Spec.Utf8

/-!
# Which frames an implementation must take, may take, and must refuse

The model takes the valid frames and refuses the rest at once. The RFC leaves room between the two.
-/

namespace Wsfuzz.Library

/-- Valid UTF-8, or unless `whole` the start of some. B-03 proves that the validator says so. -/
def GoodText (whole : Bool) (text : List UInt8) : Prop :=
  if whole then Utf8.feed .start text = some .start else (Utf8.feed .start text).isSome
  deriving Decidable

/-- A frame in its place in a stream. -/
structure Placed where
  ctx : Context
  frame : Frame
  /-- False if the script stops inside the frame. -/
  finishes : Bool := true
  deriving DecidableEq

def place (ctx : Context) : List Frame → List Placed
  | [] => []
  | frame :: frames => { ctx, frame } :: place (ctx.after frame) frames

/-- What the frames tell the application. -/
def told (frames : List Placed) : List Event := frames.filterMap fun f => f.frame.event f.ctx

/-- The payloads of the frames with this opcode. -/
def payloads (op : Opcode) (frames : List Placed) : List (List UInt8) :=
  (frames.filter (·.frame.opcode = op)).map (·.frame.payload)

namespace Placed

variable (p : Profile) (f : Placed)

def IsClose : Prop := f.frame.opcode = .close
  deriving Decidable

def code : Nat := closeCode f.frame.payload

def BreaksAny (rules : List Rule) : Prop := ∃ rule ∈ rules, f.frame.toHeader.Breaks f.ctx rule
  deriving Decidable

/-- The RFC says that the receiver MUST fail the connection (5.1, 5.2). -/
def BreaksReceiverRule : Prop :=
  f.BreaksAny [.reservedBit, .reservedOpcode, .unmaskedToServer, .maskedToClient]
  deriving Decidable

/-- The RFC forbids sending it, and only advises the receiver to check (10.7). -/
def BreaksSenderRule : Prop :=
  f.BreaksAny [.fragmentedControl, .strayContinuation, .interleavedMessage, .longControl,
    .shortClose, .lengthTopBit, .lengthNotShortest] ∨
  f.IsClose ∧ 2 ≤ f.frame.payload.length ∧ ¬ ValidCloseCode f.code ∧ ¬ DisputedCode f.code
  deriving Decidable

def Malformed : Prop := f.BreaksReceiverRule ∨ f.BreaksSenderRule
  deriving Decidable

/-- Its close reason, or its text message up to here, is not UTF-8 (8.1). -/
def HasBadText : Prop := ¬ GoodText f.frame.fin (f.ctx.text f.frame.opcode f.frame.payload)
  deriving Decidable

/-- It stands inside a message whose earlier fragments are not UTF-8. -/
def FollowsBadText : Prop := ¬ GoodText false (f.ctx.text .continuation [])
  deriving Decidable

/-- The limit gives the implementation a reason to refuse it. -/
def ReachesLimit : Prop :=
  let counts := f.frame.opcode.isControl = false ∨ p.limitBindsControl
  f.ctx.limit < f.ctx.size + (if counts then f.frame.length else 0) + p.limitExclusive.toNat
  deriving Decidable

/-- Nothing about it allows a refusal. -/
def MustPass : Prop :=
  f.finishes ∧ ¬ f.Malformed ∧ ¬ f.HasBadText ∧ ¬ f.FollowsBadText ∧ ¬ f.ReachesLimit p ∧
    ¬ (f.IsClose ∧ DisputedCode f.code)
  deriving Decidable

/-- Nothing about it demands a refusal. Text and size may wait until the message ends. -/
def MayPass : Prop :=
  ¬ f.Malformed ∧ (f.frame.fin →
    (p.validatesUtf8 → ¬ f.HasBadText) ∧ (f.frame.opcode.isControl = false →
      (if p.limitPerFrame then 0 else f.ctx.size) + f.frame.length ≤ f.ctx.limit))
  deriving Decidable

/-- Only the strict reading says what follows it: it breaks a sender's rule and no receiver's. -/
def BindsOnlySender : Prop := f.BreaksSenderRule ∧ ¬ f.BreaksReceiverRule
  deriving Decidable

/-- A Close with this code names a fault that the frame has (7.4.1). -/
def Fits (code : Nat) : Prop :=
  f.finishes = false ∨ code = 1005 ∨ code = 1008 ∨
  code = 1002 ∧ (f.Malformed ∨ f.IsClose) ∨
  code = 1003 ∧ f.frame.opcode.isReserved ∨
  code = 1007 ∧ (f.HasBadText ∨ f.FollowsBadText ∨ f.BreaksAny [.shortClose]) ∨
  code = 1009 ∧ (f.ReachesLimit p.anyLimit ∨ f.BreaksAny [.longControl, .lengthTopBit]) ∨
  f.IsClose ∧ code = f.code ∧ FailureCode code
  deriving Decidable

end Placed

end Wsfuzz.Library
