import Wsfuzz.Spec.Library.Allowed

/-!
# Several connections, back-pressure, and calls from callbacks

Such a run is reduced to a plain run for each connection, and `Allowed` judges those.

While the transport is blocked or a callback runs, an implementation may put off both reading and
writing, so nobody can say in which order it met its input. Such a *stretch* becomes the calls that
it took, each with its own frames, and then one read with all else. That order demands the least.
`fuzz/monitors/library/reduction.cc` is tested against this file.
-/

namespace Wsfuzz.Library

/-- A step of one connection, and the acts up to its next step. When the transport has room again,
that is a read of no bytes. What is written is what the transport took. -/
structure Entry where
  step : Step
  acts : List Act
  /-- At its end, a write is waiting for the transport. -/
  blocked : Bool := false
  /-- It is a call from the callback of a message, inside the step before it. -/
  fromCallback : Bool := false

/-- The entries from one that leaves work undone to the one that finishes it. -/
abbrev Stretch := List Entry

/-- A stretch that is still blocked at the end is left out: what never got out cannot be judged. -/
def stretches (begun : Stretch) : List Entry → List Stretch
  | [] => []
  | m :: entries =>
    if m.blocked || entries.head?.any (·.fromCallback) then stretches (begun ++ [m]) entries
    else (begun ++ [m]) :: stretches [] entries

def Act.isReport : Act → Bool
  | .wrote _ | .refused => false
  | _ => true

def Act.tellsEnd : Act → Bool
  | .failure | .close _ _ | .state .closed => true
  | _ => false

/-- The frames that carry out the call, and the others. They are a control frame, or the data frames
up to a message's end. -/
def claim (call : Call) (frames : List Frame) : List Frame × List Frame :=
  let isData (f : Frame) := !call.opcode.isControl && !f.opcode.isControl
  let isLast (f : Frame) : Bool :=
    if call.opcode.isControl then f.opcode = call.opcode ∧ f.payload = call.payload
    else call.fin && f.fin && isData f
  match frames.span (!isLast ·) with
  | (_, []) => ([], frames)
  | (before, last :: after) => (before.filter isData ++ [last], before.filter (!isData ·) ++ after)

/-- The calls that count, each with its frames; and the frames that are left. `before` and `closing`
are the frames before the first Close, and from it on. If the connection `ends`, what was still
queued may be lost. Pongs stay with the read whose Pings they answer, unless none is due. -/
def deal (ends peerClosed : Bool) (before closing : List Frame) :
    List Call → List (Call × List Frame) × List Frame
  | [] => ([], before ++ closing)
  | call :: calls =>
    if call.opcode = .close then
      if closing.isEmpty then ([(call, [])], before)
      else if peerClosed then ([(call, before ++ closing)], [])
      else
        let (pongs, own) := before.partition (·.opcode = .pong)
        ([(call, own ++ closing.take 1)], pongs ++ closing.drop 1)
    else
      let (own, others) := claim call before
      let (dealt, left) := deal ends peerClosed others closing calls
      (if own.isEmpty && ends then dealt else (call, own) :: dealt, left)

namespace Stretch

variable (s : Stretch) (peerClosed : Bool)

def bytes : List UInt8 := s.flatMap (·.step.bytes)

def acts : List Act := s.flatMap (·.acts)

def reports : List Act := s.acts.filter (·.isReport)

def taken : List Call := s.filterMap fun m => if .refused ∈ m.acts then none else m.step.call?

def tellsEnd : Bool := s.acts.any (·.tellsEnd)

/-- What it wrote. One that gives up may drop the transport inside a frame. -/
def output : List UInt8 :=
  let all := written s.acts
  if s.tellsEnd then all.take (all.length - (split all).2.length) else all

def beforeClose : List Frame := (split s.output).1.takeWhile (·.opcode ≠ .close)

def fromClose : List Frame := (split s.output).1.dropWhile (·.opcode ≠ .close)

def ends : Bool := s.tellsEnd || !s.fromClose.isEmpty || peerClosed

def IsOneCall : Prop := s.taken.length = 1 ∧ s.bytes = [] ∧ .refused ∉ s.acts
  deriving Decidable

/-- The order of its calls and reads would decide what is lawful: a fragmented message ends, or is
under way at the connection's end; a call follows one to close; the Close that was asked for may be
lost or replaced; or it may have ended over a call that it refused. -/
def InDoubt : Prop :=
  ¬ s.IsOneCall ∧
    ((∃ call ∈ s.taken, call.opcode = .continuation ∧ call.fin ∨
        s.ends peerClosed ∧ (call.opcode = .continuation ∨ call.fin = false) ∨
        call.opcode = .close ∧ s.ends peerClosed ∧
          ¬ ∃ close ∈ s.fromClose.head?, call.payload = [] ∨ close.payload = call.payload) ∨
      (∃ call ∈ s.taken.dropLast, call.opcode = .close) ∨
      .refused ∈ s.acts ∧ (s.tellsEnd ∨ s.fromClose ≠ []))
  deriving Decidable

/-- The plain steps, with their acts, that stand for a stretch that is not in doubt. -/
def plain : List (Step × List Act) :=
  match s.taken with
  | [] => [(.read s.bytes, s.reports ++ [.wrote s.output])]
  | call :: _ =>
    if s.IsOneCall then [(.call call, s.reports ++ [.wrote s.output])]
    else
      let (dealt, left) := deal (s.ends peerClosed) peerClosed s.beforeClose s.fromClose s.taken
      dealt.map (fun (call, own) => (.call call, [.wrote (encodeAll own)])) ++
        [(.read s.bytes, s.reports ++ [.wrote (encodeAll left ++ (split s.output).2)])]

end Stretch

/-- The plain run, after the bytes `received`. It stops at a stretch in which the transport ends. Of
one that is in doubt it keeps the frames, past an end of the transport, where only their validity is
judged. -/
def reduce (received : List UInt8) : List Stretch → List (Step × List Act)
  | [] => []
  | s :: rest =>
    let received := received ++ s.bytes
    let peerClosed := (split received).1.any (·.opcode = .close)
    if s.length = 1 then s.map (fun m => (m.step, m.acts)) ++ reduce received rest
    else if ∃ m ∈ s, m.step = .eof then []
    else if s.InDoubt peerClosed then [(.eof, [.failure]), (.eof, [.wrote s.output])]
    else s.plain peerClosed ++ reduce received rest

/-- One connection's entries are allowed. A stretch may put frames side by side that were not so on
the wire, so their keys are then not judged. -/
def AllowedAlone (level : Level) (p : Profile) (role : Role) (limit : Nat) (entries : List Entry) :
    Prop :=
  let all := stretches [] entries
  let plain := reduce [] all
  Allowed level { p with choosesKeys := p.choosesKeys && all.all (·.length = 1) }
    ⟨role, limit, plain.map (·.1)⟩ (plain.map (·.2))
  deriving Decidable

/-- The entries of one connection, among those of all. One that is opened again has a new number. -/
def entriesOf (connection : Nat) (run : List (Nat × Entry)) : List Entry :=
  (run.filter (·.1 = connection)).map (·.2)

/-- Each connection behaves as it might alone. -/
def AllowedAmong (level : Level) (p : Profile) (role : Role) (limit : Nat)
    (run : List (Nat × Entry)) : Prop :=
  ∀ connection ∈ (run.map (·.1)).eraseDups,
    AllowedAlone level p role limit (entriesOf connection run)
  deriving Decidable

/-! ## What back-pressure can make of a plain run -/

/-- A plain run as entries. -/
def plainEntries (steps : List Step) (trace : Trace) : List Entry :=
  List.zipWith (fun step acts => { step, acts }) steps trace

/-- The transport holds up one step. It takes the written bytes in any pieces, and the reports come
at any time before the last piece. Meanwhile the step's own bytes may still be coming in, in any
reads, but the application makes no other call. -/
structure HoldsUp (step : Step) (acts : List Act) (s : Stretch) : Prop where
  blocked : ∃ waiting last, s = waiting ++ [last] ∧ waiting ≠ [] ∧
    (∀ m ∈ waiting, m.blocked) ∧ last.blocked = false
  noCallback : ∀ m ∈ s, m.fromCallback = false
  lasts : step ≠ .eof ∧ ∀ m ∈ s, m.step ≠ .eof
  input : s.bytes = step.bytes ∧ s.taken = step.call?.toList
  noRefusal : .refused ∉ acts ∧ .refused ∉ s.acts
  reports : s.reports = acts.filter (·.isReport)
  output : written s.acts = written acts

/-- The entries are the plain run, with any of its steps held up. -/
inductive UnderBackPressure : List Step → Trace → List Entry → Prop
  | nil : UnderBackPressure [] [] []
  | free {step acts steps trace entries} : UnderBackPressure steps trace entries →
    UnderBackPressure (step :: steps) (acts :: trace) ({ step, acts } :: entries)
  | held {step acts s steps trace entries} : HoldsUp step acts s →
    UnderBackPressure steps trace entries →
    UnderBackPressure (step :: steps) (acts :: trace) (s ++ entries)

end Wsfuzz.Library
