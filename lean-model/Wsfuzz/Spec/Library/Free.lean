import Wsfuzz.Spec.Library.Codes
import Wsfuzz.Spec.Library.Run
import Wsfuzz.Spec.Library.Split
import Wsfuzz.Spec.Outcome
import Wsfuzz.Spec.Sender

/-!
# An implementation that takes every freedom

The model does one thing in each situation. This one may do anything that `docs/verdicts.md` lists
as a freedom, and may choose anew each time, so it is a relation and not a function. It reads whole
frames from a buffer and keeps queues of what it has to send, as libraries do.

It is written apart from `Allowed`, and imports none of the demands.
-/

namespace Wsfuzz.Library.Free

/-! ## Its view of a frame -/

/-- It may take the frame. It need not look at text or at the size until the message ends. -/
structure Tolerates (p : Profile) (ctx : Context) (f : Frame) : Prop where
  header : ∀ rule ≠ .overLimit, ¬ f.Breaks ctx rule
  code : f.opcode = .close → 2 ≤ f.payload.length →
    ValidCloseCode (closeCode f.payload) ∨ DisputedCode (closeCode f.payload)
  text : f.fin → p.validatesUtf8 → Utf8.Valid (ctx.text f.opcode f.payload)
  size : f.fin → f.opcode.isControl = false →
    (if p.limitPerFrame then 0 else ctx.size) + f.length ≤ ctx.limit

/-- It may refuse the frame, and give this code. A Close with no code counts as 1005. -/
inductive Objects (p : Profile) (ctx : Context) (f : Frame) : Nat → Prop
  | header {rule} : f.Breaks ctx rule → Objects p ctx f rule.code
  | code : f.opcode = .close → 2 ≤ f.payload.length →
    ¬ ValidCloseCode (closeCode f.payload) ∨ DisputedCode (closeCode f.payload) →
    Objects p ctx f 1002
  | text : ¬ Utf8.Viable (ctx.text f.opcode f.payload) → Objects p ctx f 1007
  | cutCharacter : f.fin → ¬ Utf8.Valid (ctx.text f.opcode f.payload) → Objects p ctx f 1007
  /-- It notices late that the message in progress is bad, even at a control frame. -/
  | earlierText : ¬ Utf8.Viable (ctx.text .continuation []) → Objects p ctx f 1007
  | size : ctx.limit < ctx.size + p.limitExclusive.toNat +
    (if f.opcode.isControl ∧ p.limitBindsControl = false then 0 else f.length) →
    Objects p ctx f 1009
  /-- This and the rest are other codes for a fault that is there. -/
  | vague {code other} : Objects p ctx f code → other = 1005 ∨ other = 1008 → Objects p ctx f other
  | badClose {code} : Objects p ctx f code → f.opcode = .close → Objects p ctx f 1002
  | unsupported : f.Breaks ctx .reservedOpcode → Objects p ctx f 1003
  | shortClose : f.Breaks ctx .shortClose → Objects p ctx f 1007
  | tooLong : f.Breaks ctx .longControl ∨ f.Breaks ctx .lengthTopBit → Objects p ctx f 1009

/-- The application is not told of frames with this opcode. -/
def Hides (p : Profile) (op : Opcode) : Prop :=
  op = .ping ∧ p.reportsPings = false ∨ op = .pong ∧ p.reportsPongs = false

/-! ## Its state -/

/-- The part of an outgoing message that it has accepted and not yet written. -/
structure Draft where
  /-- The opcode of the next fragment. -/
  opcode : Opcode
  bytes : List UInt8
  /-- The application has ended the message. -/
  complete : Bool

/-- The draft once it holds the call's fragment too. -/
def Draft.extend (call : Call) : Option Draft → Draft
  | none => ⟨call.opcode, call.payload, call.fin⟩
  | some draft => ⟨draft.opcode, draft.bytes ++ call.payload, call.fin⟩

structure State where
  /-- The application has asked it to close. -/
  closing : Bool := false
  closed : Bool := false
  /-- While closing it has skipped a bad frame, and now looks only for a Close. -/
  lost : Bool := false
  /-- The context of the frame that `unread` starts. -/
  ctx : Context
  unread : List UInt8 := []
  /-- The payloads of the Pings that it has yet to answer. -/
  pings : List (List UInt8) := []
  sender : Sender := .idle
  draft : Option Draft := none
  /-- The Pings and Pongs that the application has asked for, and that it has yet to write. -/
  held : List (Opcode × List UInt8) := []
  /-- The frames written before the present step. -/
  earlier : List Frame := []
  /-- The frames written in the present step. -/
  frames : List Frame := []
  /-- What it has told the application in the present step. -/
  reports : List Act := []
  /-- The messages among those that an echoing application has sent back. -/
  echoed : List Message := []

variable (p : Profile) (cfg : Config)

namespace State

variable (s : State)

def phase : Phase := if s.closed then .closed else if s.closing then .closing else .open

def sent : List Frame := s.earlier ++ s.frames

/-- While closing it may count its limit in any way. -/
def habits : Profile := if s.closing then p.anyLimit else p

def nextStep : State := { s with earlier := s.sent, frames := [], reports := [], echoed := [] }

def write (fin : Bool) (op : Opcode) (payload : List UInt8) : State :=
  { s with frames := s.frames ++ [.make fin op (cfg.key s.sent.length) payload] }

/-- Writes a Close with this body, or nothing for `none`. -/
def writeClose (body : Option (List UInt8)) : State :=
  { s with frames := s.frames ++ body.toList.map (.make true .close (cfg.key s.sent.length)) }

/-- The Close, if there is one, is valid and is its first. -/
def MayClose (body : Option (List UInt8)) : Prop :=
  ∀ bytes ∈ body, NoClose s.sent ∧ bytes.length ≤ 125 ∧ ValidCloseBody bytes

/-- Ends the connection. Whatever is still queued is lost. -/
def shut (report : Option Act) (body : Option (List UInt8)) : State :=
  { s.writeClose cfg body with closed := true, reports := s.reports ++ report.toList }

end State

/-! ## One step of the script: it takes the input, moves any number of times, and stops -/

/-- It takes the step's input. The flag says whether it refuses a call. -/
inductive Begins (s : State) : Step → (refuses : Bool) → State → Prop
  | read {bytes} : Begins s (.read bytes) false { s with unread := s.unread ++ bytes }
  | eof : Begins s .eof false s
  | invalid {call} : s.sender.next call = none → Begins s (.call call) true s
  /-- While closing it may refuse a call, or drop it silently. -/
  | late {call refuses} : s.closing → Begins s (.call call) refuses s
  | data {call sender} : s.closing = false → s.sender.next call = some sender →
    call.opcode.isControl = false →
    Begins s (.call call) false { s with sender, draft := some (.extend call s.draft) }
  | control {call} : s.closing = false → s.sender.next call = some s.sender →
    call.opcode = .ping ∨ call.opcode = .pong →
    Begins s (.call call) false { s with held := s.held ++ [(call.opcode, call.payload)] }
  /-- It may hold the Close back behind an unfinished message, and fill in an empty one. -/
  | close {call} (body) : s.closing = false → s.sender.next call = some s.sender →
    call.opcode = .close → s.MayClose body → (s.sender = .idle → body.isSome) →
    (∀ bytes ∈ body, call.payload = [] ∨ bytes = call.payload) →
    Begins s (.call call) false { s.writeClose cfg body with closing := true }

/-- One thing that it may do next. -/
inductive Move (s : State) : State → Prop
  /-- It takes a frame. It may keep silent about a hidden one, and about any while closing. -/
  | take {f : Frame} {rest} (tells : Bool) : s.lost = false → s.unread = f.encode ++ rest →
    f.WellFormed → Tolerates (s.habits p) s.ctx f → f.opcode ≠ .close →
    (tells = false → s.closing ∨ Hides p f.opcode) →
    Move s { s with
      unread := rest, ctx := s.ctx.after f
      pings := s.pings ++ if f.opcode = .ping then [f.payload] else []
      reports := s.reports ++ if tells then (f.event s.ctx).toList.map .of else [] }
  /-- While closing it skips a bad frame, and from then on any frame. -/
  | skip {f : Frame} {rest} : s.closing → s.unread = f.encode ++ rest → f.WellFormed →
    s.lost ∨ ¬ Tolerates (s.habits p) s.ctx f →
    Move s { s with unread := rest, ctx := s.ctx.after f, lost := true }
  /-- It answers a Ping, and forgets those before it (5.5.3). -/
  | answer {older data newer} : s.pings = older ++ data :: newer →
    Move s { s.write cfg true .pong data with pings := newer }
  | release {op data held} : s.held = (op, data) :: held →
    Move s { s.write cfg true op data with held }
  | unasked {op data} : s.closing = false → op = .ping ∨ op = .pong → data.length ≤ 125 →
    Move s (s.write cfg true op data)
  /-- It cuts the outgoing message anywhere, even inside a character. -/
  | fragment {op front back complete} : s.closing = false →
    s.draft = some ⟨op, front ++ back, complete⟩ → front.length < 2 ^ 63 →
    Move s { s.write cfg false op front with draft := some ⟨.continuation, back, complete⟩ }
  | finish {op data} : s.closing = false → s.draft = some ⟨op, data, true⟩ → data.length < 2 ^ 63 →
    Move s { s.write cfg true op data with draft := none }

inductive Moves (s : State) : State → Prop
  | none : Moves s s
  | more {t u} : Moves s t → Move p cfg t u → Moves s u
  /-- An echoing application sends back the next message that it was told of. -/
  | echo {t kind data} : Moves s t → p.echoes → t.draft = .none →
    t.echoed ++ [⟨kind, data⟩] <+: reportedMessages t.reports →
    t.sender.next (.start kind true data) = some t.sender →
    Moves s { t with draft := some ⟨kind.opcode, data, true⟩, echoed := t.echoed ++ [⟨kind, data⟩] }

/-- It tells of a failure as one, or as a Close with a failure's code. -/
def TellsOfFailure (report : Act) : Prop :=
  report = .failure ∨ ∃ code reason, report = .close code reason ∧ FailureCode code

/-- It stops moving. `later` is all that the peer is still to send. -/
inductive Stops (later : List UInt8) (s : State) : Step → State → Prop
  /-- Control frames may wait, but only while an outgoing message is unfinished. -/
  | wait {step} : step ≠ .eof → NoWholeFrame s.unread →
    (s.sender = .idle → s.held = [] ∧ (p.answersPings → s.pings = [])) →
    (p.echoes → s.echoed = reportedMessages s.reports) → Stops later s step s
  | eof {report} : NoWholeFrame s.unread → report = .failure ∨ report = .close 1006 [] →
    Stops later s .eof (s.shut cfg (some report) none)
  /-- It takes the peer's Close. It may leave the reason out, and answer with any valid body. -/
  | close {bytes rest} {f : Frame} (reason : Option (List UInt8)) (body) :
    s.unread = f.encode ++ rest → f.WellFormed → Tolerates (s.habits p) s.ctx f →
    f.opcode = .close → (p.reportsClose → reason = some [] ∨ reason = some (f.payload.drop 2)) →
    s.MayClose body → (p.answersClose → s.closing = false → s.sender = .idle → body.isSome) →
    Stops later s (.read bytes) (s.shut cfg (reason.map (.close (closeCode f.payload))) body)
  /-- It fails at any point of a frame that it objects to, or that will never end. It tells of
  that, or sends a Close that nobody asked for, or does both. -/
  | fail {bytes code} (report : Option Act) (body) : s.unread ≠ [] →
    (∀ f : Frame, f.WellFormed → f.encode <+: s.unread ++ later →
      Objects (s.habits p) s.ctx f code) →
    (∀ act ∈ report, TellsOfFailure act) → s.MayClose body →
    (∀ bytes ∈ body, closeCode bytes = code) → (report = none → body.isSome ∧ s.closing = false) →
    Stops later s (.read bytes) (s.shut cfg report body)

/-- The reports that a trace has to show. An echoing application keeps its messages to itself. -/
def isShown : Act → Bool
  | .message _ => !p.echoes
  | .ping _ | .pong _ | .close _ _ | .failure => true
  | _ => false

/-- The acts show a step that began in `before` and led to `s`. The reports, the bytes and the
states may be interleaved in any way, and the bytes cut into any pieces. -/
structure Shows (before : Phase) (s : State) (acts : List Act) : Prop where
  reports : acts.filter (isShown p) = s.reports.filter (isShown p)
  bytes : written acts = encodeAll s.frames
  states : (before :: phases acts ++ [s.phase]).Pairwise (·.ctorIdx ≤ ·.ctorIdx)
  progress : .stalled ∉ acts ∧ (p.noHeap → .allocated ∉ acts)

inductive Answers (later : List UInt8) (s : State) (step : Step) (acts : List Act) : State → Prop
  /-- It does not stop before it has written each message that the application has ended. -/
  | live {begun moved next} : s.closed = false →
    Begins cfg s.nextStep step (.refused ∈ acts) begun → Moves p cfg begun moved →
    (∀ d ∈ moved.draft, d.complete = false) → Stops p cfg later moved step next →
    Shows p s.phase next acts → Answers later s step acts next
  /-- Once closed it is silent, but may still send its Close, as when the application answers. -/
  | over (body) : s.closed → s.MayClose body →
    Shows p s.phase (s.nextStep.writeClose cfg body) acts →
    Answers later s step acts (s.nextStep.writeClose cfg body)

inductive Runs : State → List Step → Trace → Prop
  | nil {s} : Runs s [] []
  | cons {s next step steps acts trace} :
    Answers p cfg (steps.flatMap Step.bytes) s step acts next → Runs next steps trace →
    Runs s (step :: steps) (acts :: trace)

/-- By some choices, it answers the steps with the trace. -/
def Produces (steps : List Step) (trace : Trace) : Prop :=
  Runs p cfg { ctx := cfg.start } steps trace

end Wsfuzz.Library.Free
