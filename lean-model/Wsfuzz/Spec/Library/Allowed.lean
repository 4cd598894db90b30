import Wsfuzz.Spec.Library.History

/-!
# The traces that another implementation is allowed

Each definition below is one demand on the newest turn, `now`, given the turns before it. `Allowed`
makes all of them of every turn. The C++ judge in `fuzz/monitors/library/` is tested against it.
-/

namespace Wsfuzz.Library

def keysOf (frames : List Placed) : List Key := frames.filterMap (·.frame.key)

def hasFourInARow : List Key → Bool
  | [] => false
  | key :: keys => [key, key, key].isPrefixOf keys || hasFourInARow keys

namespace Case

variable (c : Case)

abbrev Strict : Prop := c.level = .strict

/-- No outgoing message is unfinished, so no control frame has to wait (5.4). -/
abbrev Idle : Prop := c.sender = some .idle

/-! ## While the connection is live -/

/-- The frames that it has to act on. If it ends, that may be over the first refusable one. -/
def owed : List Placed :=
  if c.IsClosing then [] else if c.EndsNow then c.now.sure c.profile else c.now.passed c.profile

/-- Past what is owed, this level does not say what it reports. It may still not deliver once it has
told of a failure (7.1.7). -/
def Unbound : Prop :=
  ¬ c.Strict ∧ c.now.Unbinds c.profile ∧
    reportedMessages (c.now.acts.dropWhile (· ≠ .failure)) = []
  deriving Decidable

/-- `actual` is what the frames that passed tell, in order, with all of `owed`. Only with `gaps` may
it skip some. -/
def Tells {α} [DecidableEq α] (of : List Placed → List α) (owed : List Placed) (gaps : Prop)
    [Decidable gaps] (actual : List α) : Prop :=
  of owed <+: actual ∧ (c.Unbound ∨
    if gaps then actual.Sublist (of (c.now.passed c.profile))
    else actual <+: of (c.now.passed c.profile))
  deriving Decidable

/-- F-01, F-02, F-05, F-06. An echo may be lost to the connection's end. -/
def DeliversMessages : Prop :=
  c.Tells (messages <| told ·) (if c.profile.echoes ∧ ¬ c.Lasts then [] else c.owed)
    c.IsClosing (c.now.delivered c.profile)
  deriving Decidable

/-- While closing, it may skip an invalid frame unseen and go on to the control frames behind it. -/
def MaySkipFault : Prop := c.IsClosing ∧ c.stop = some false
  deriving Decidable

/-- C-04. The report is a MUST only where the application needs it in order to answer. -/
def ReportsPings : Prop :=
  (c.Strict ∨ c.profile.answersPings = false ∧ ¬ c.IsClosing) → ¬ c.MaySkipFault →
    c.Tells (payloads .ping) (if c.profile.reportsPings then c.owed else [])
      (c.IsClosing ∨ c.profile.reportsPings = false) c.now.reportedPings
  deriving Decidable

/-- C-06. -/
def ReportsPongs : Prop :=
  c.Strict → ¬ c.MaySkipFault →
    c.Tells (payloads .pong) (if c.profile.reportsPongs then c.owed else [])
      (c.IsClosing ∨ c.profile.reportsPongs = false) c.now.reportedPongs
  deriving Decidable

/-- The receiving rules: it fails by the end of an invalid frame, and reads no further. While
closing it may skip the frame, and then tell of a sound Close behind it. -/
def RefusesInvalid : Prop :=
  ∀ f ∈ c.now.stop c.profile, ¬ f.MayPass c.profile → (c.Strict ∨ ¬ f.BindsOnlySender) →
    let passed := c.now.passed c.profile
    if c.IsClosing then
      f.IsClose → c.now.TakesAsValid f →
        ∃ close ∈ c.now.arrived, close.IsClose ∧ close.MayPass c.profile
    else c.EndsNow ∧
      c.now.reportedPings.length ≤ (payloads .ping passed).length ∧
      c.now.reportedPongs.length ≤ (payloads .pong passed).length ∧
      ∀ close ∈ (c.now.arrived.drop passed.length).find? (·.IsClose), ¬ c.now.TakesAsValid close
  deriving Decidable

/-- M-04. It ends only for a reason. No MUST says which calls it takes, or how it treats a Close
that it answers. -/
def EndsWithCause : Prop :=
  c.EndsNow → c.IsClosing ∨ c.now.step = .eof ∨ (c.now.stop c.profile).isSome ∨
    c.now.refusable c.profile ≠ [] ∨
    ¬ c.Strict ∧ (.refused ∈ c.now.acts ∨ c.sender = none ∨
      c.now.sentClose.isSome ∧ ∃ f ∈ c.now.begun, f.IsClose)
  deriving Decidable

/-- M-05. The Close of a failure names a fault that was there. -/
def FailsWithFittingCode : Prop :=
  c.Strict → ¬ c.IsClosing → c.now.step.bytes ≠ [] → c.stop ≠ some true →
    ∀ close ∈ c.now.sentClose, c.now.refusable c.profile = [] ∨
      ∃ f ∈ c.now.refusable c.profile, f.Fits c.profile close.code
  deriving Decidable

/-- C-04, C-05. Only the latest Ping needs its Pong (5.5.3). -/
def AnswersPing : Prop :=
  c.profile.answersPings → c.Lasts → c.Idle →
    (c.Strict ∨ ¬ c.IsClosing ∧ ¬ c.HasUnbound) → c.unanswered = none
  deriving Decidable

/-- S-05 (5.5.1). -/
def AnswersClose : Prop :=
  c.profile.answersClose → (c.now.sureClose c.profile).isSome → ¬ c.IsClosing → c.Idle →
    c.now.sentClose.isSome
  deriving Decidable

/-- S-05. The reason may be left out. The report is a MUST only where the application answers. -/
def ReportsClose : Prop :=
  c.profile.reportsClose → ∀ close ∈ c.now.sureClose c.profile,
    if c.Strict then c.IsClosing ∧ c.EndsNow ∨ ∃ report ∈ c.now.reportedClose,
      report.1 = close.code ∧ (report.2 = [] ∨ report.2 = close.frame.payload.drop 2)
    else c.profile.answersClose ∨ c.IsClosing ∨ c.now.reportedClose.isSome ∨
      .failure ∈ c.now.acts ∧ c.now.sentClose.isSome
  deriving Decidable

/-- X-07 (7.1.5). -/
def ReportsLostTransport : Prop :=
  c.Strict → c.now.step = .eof →
    (∀ report ∈ c.now.reportedClose, report.1 = 1006) ∧
      (c.now.reportedClose.isSome ∨ .failure ∈ c.now.acts)
  deriving Decidable

/-- X-06. It takes just the valid calls. -/
def TakesValidCalls : Prop :=
  c.Strict → ¬ c.past.closing → ∀ s ∈ c.past.sender, ∀ call ∈ c.now.step.call?,
    .refused ∈ c.now.acts ↔ s.next call = none
  deriving Decidable

/-- X-06. The messages sent are those that the calls have finished, in any fragments. -/
def SendsMessages : Prop :=
  c.profile.echoes = false → ¬ c.past.closing → c.sender.isSome →
    messages (told c.sent) =
      messages ((outgoingStart c.role).events (c.calls.map (·.frame none)))
  deriving Decidable

/-- X-06. Pings and Pongs are sent when asked for, among any that nobody asked for. -/
def SendsPingsAndPongs : Prop :=
  c.Strict → c.Lasts → c.Idle → ¬ c.IsClosing → ∀ op ∈ [Opcode.ping, .pong],
    ((c.calls.filter (·.opcode = op)).map (·.payload)).Sublist (payloads op c.sent)
  deriving Decidable

/-- X-06. A Close is sent when asked for, with the code and the reason given (7.1.2). -/
def SendsClose : Prop :=
  ¬ c.past.closing → c.sender.isSome → ∀ call ∈ c.now.takenCall, call.opcode = .close →
    (c.Idle → c.now.sentClose.isSome) ∧
      ∀ close ∈ c.now.sentClose, call.payload = [] ∨ close.frame.payload = call.payload
  deriving Decidable

def WhileLive : Prop :=
  c.DeliversMessages ∧ c.ReportsPings ∧ c.ReportsPongs ∧ c.RefusesInvalid ∧ c.EndsWithCause ∧
  c.FailsWithFittingCode ∧ c.AnswersPing ∧ c.AnswersClose ∧ c.ReportsClose ∧
  c.ReportsLostTransport ∧ c.TakesValidCalls ∧ c.SendsMessages ∧ c.SendsPingsAndPongs ∧ c.SendsClose
  deriving Decidable

/-! ## Afterwards -/

/-- A frame that nothing gave it cause to send while it was live. -/
def Uncaused (f : Placed) : Prop := (f.frame.opcode, f.frame.payload) ∉ c.caused
  deriving Decidable

/-- S-02, S-04, M-05. It acts on no further frame (7.1.7). -/
def StaysSilent : Prop :=
  (¬ c.Strict ∧ c.past.unbound ∧ ¬ c.past.failed) ∨
  c.now.delivered c.profile = [] ∧ (c.past.ended = false ∧ c.past.stop = some false ∨
    c.now.reportedPings = [] ∧ c.now.reportedPongs = [] ∧
      (c.now.step.bytes ≠ [] → ∀ f ∈ c.now.sent, f.frame.opcode = .pong → ¬ c.Uncaused f))
  deriving Decidable

/-! ## At all times -/

/-- M-03, M-06, X-01, X-06. -/
def SendsValidFrames : Prop :=
  c.now.leftover = [] ∧ ∀ f ∈ c.now.sent, ¬ f.Malformed ∧ ¬ f.HasBadText
  deriving Decidable

/-- X-01 (5.3). Chance, or a test's generator with a short period, may repeat a key less often. -/
def UsesFreshKeys : Prop :=
  c.profile.choosesKeys → hasFourInARow (keysOf c.sent) = false
  deriving Decidable

/-- The frames of this turn that follow its own first Close. -/
def afterOwnClose : List Placed :=
  if ∃ f ∈ c.past.sent, f.IsClose then c.now.sent
  else (c.now.sent.dropWhile (¬ ·.IsClose)).drop 1

/-- S-03, X-05, S-04. The RFC forbids data after a Close, but not another Close. After both Closes a
server MUST close the transport at once (5.5.1). -/
def RespectsOwnClose : Prop :=
  ∀ f ∈ c.afterOwnClose, f.frame.opcode.isControl ∧
    if f.IsClose then ¬ c.Strict
    else (if c.Strict then c.stop = some true else c.role = .server ∧ c.HasReadClose) →
      ¬ c.Uncaused f
  deriving Decidable

/-- S-01. -/
def StatesAdvance : Prop :=
  c.Strict → c.states.Pairwise (·.ctorIdx ≤ ·.ctorIdx)
  deriving Decidable

/-- X-08. -/
def MakesProgress : Prop :=
  .stalled ∉ c.now.acts ∧ (c.Strict → c.profile.noHeap → .allocated ∉ c.now.acts)
  deriving Decidable

def Lawful : Prop :=
  (if c.past.Live then c.WhileLive else c.StaysSilent) ∧
  c.SendsValidFrames ∧ c.UsesFreshKeys ∧ c.RespectsOwnClose ∧ c.StatesAdvance ∧ c.MakesProgress
  deriving Decidable

end Case

/-- An implementation with this profile may answer the script with the trace. -/
def Allowed (level : Level) (p : Profile) (script : Script) (trace : Trace) : Prop :=
  trace.length = script.steps.length ∧
    ∀ c ∈ cases p level script.role {} (script.turns trace), c.Lawful
  deriving Decidable

end Wsfuzz.Library
