import Wsfuzz.Spec.Library.Turn

/-!
# A run as a whole

The words in which it is stated what `Allowed` binds an implementation to. None speaks of a turn.
-/

namespace Wsfuzz.Library

/-- All that the peer sends. -/
def Script.bytes (script : Script) : List UInt8 := script.steps.flatMap Step.bytes

/-- The context of the peer's first frame. -/
def Script.start (script : Script) : Context := { role := script.role, limit := script.limit }

def Script.calls (script : Script) : List Call := script.steps.filterMap Step.call?

/-- The application asks to close, after which the implementation may discard what it reads. -/
def Script.Closes (script : Script) : Prop := ∃ call ∈ script.calls, call.opcode = .close
  deriving Decidable

/-- The whole frames that are written, step by step. -/
def framesSent (trace : Trace) : List Frame := trace.flatMap fun acts => (split (written acts)).1

/-- The messages that the application is handed. -/
def delivered (trace : Trace) : List Message := reportedMessages trace.flatten

/-- The MUSTs say how all of the stream is read: it is whole frames, and none of them is a Close or
breaks only a rule for senders. -/
def Script.BindsReceiver (script : Script) : Prop :=
  ∃ frames, script.bytes = encodeAll frames ∧ (∀ f ∈ frames, f.WellFormed) ∧
    ∀ f ∈ place script.start frames, ¬ f.IsClose ∧ ¬ f.BindsOnlySender

/-- Nothing on its own side excuses an end: the transport lasts, and the application does not close.
No MUST says what a call may lead to, so at that level there is no call and no refusal. -/
structure Undisturbed (level : Level) (script : Script) (trace : Trace) : Prop where
  lasts : .eof ∉ script.steps
  staysOpen : ¬ script.Closes
  noCalls : level = .must → script.calls = [] ∧ .refused ∉ trace.flatten

/-- The stream starts with these frames, and the implementation has no reason to refuse any. -/
structure Owed (level : Level) (p : Profile) (script : Script) (frames : List Frame) : Prop where
  starts : encodeAll frames <+: script.bytes
  valid : ValidFrames script.start frames
  agreed : ∀ f ∈ frames, f.opcode = .close → ¬ DisputedCode (closeCode f.payload)
  /-- It counts its limit as the model does, or no way of counting reaches the limit. -/
  room : level = .strict ∧ p.limitBindsControl = false ∧ p.limitExclusive = false ∨
    ∀ f ∈ place script.start frames, f.ctx.size + f.frame.length < script.limit

end Wsfuzz.Library
