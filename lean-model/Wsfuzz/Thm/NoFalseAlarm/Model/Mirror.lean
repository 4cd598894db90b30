import Wsfuzz.Thm.Library.Judge
import Wsfuzz.Thm.NoFalseAlarm.Sending
import Wsfuzz.Thm.Receiving.Connection
import Wsfuzz.Thm.State.Phase

/-! The states of the free implementation that stand for those of the model. -/

namespace Wsfuzz.Library.Free

variable {p : Profile} {cfg : Config} {c c' : Connection} {s t u : State} {later : List UInt8}
  {step : Step} {outputs : List Output} {refuses : Bool}

theorem Move.moves (move : Move p cfg s t) : Moves p cfg s t := .more .none move

theorem Moves.trans (first : Moves p cfg s t) (second : Moves p cfg t u) : Moves p cfg s u := by
  induction second with
  | none => exact first
  | more _ move ih => exact ih.more move
  | echo _ echoes idle next ok ih => exact ih.echo echoes idle next ok

/-- Neither is closed, nothing is queued, and they agree on all but the frame being read. -/
structure Mirrors (cfg : Config) (c : Connection) (s : State) : Prop where
  running : s.closed = false
  phase : c.phase = if s.closing then .closing else .open
  follows : s.lost = false
  suits : s.ctx.Suits cfg
  sender : s.sender = c.sender
  count : s.sent.length = c.framesSent
  noClose : s.closing = false → NoClose s.sent
  pings : s.pings = []
  held : s.held = []
  draft : s.draft = if s.sender = .idle then none else some ⟨.continuation, [], false⟩

theorem Mirrors.alive (m : Mirrors cfg c s) : c.phase ≠ .closed := by
  rw [m.phase]; split <;> decide

theorem Mirrors.flushed (m : Mirrors cfg c s) : ∀ d ∈ s.draft, d.complete = false := by
  rw [m.draft]; split <;> simp

/-- Between steps, the model has taken in the bytes that the free implementation holds unread. -/
inductive Between (cfg : Config) (c : Connection) (s : State) : Prop
  | closed : c.phase = .closed → s.closed → Between cfg c s
  | running : Mirrors cfg c s → NoWholeFrame s.unread →
    Receiver.Takes cfg s.ctx.receiver s.unread (.ok (c.receiver, none)) → Between cfg c s

theorem Between.phase (b : Between cfg c s) : s.phase = c.phase := by
  cases b with
  | closed model free => simp [State.phase, model, free]
  | running m => simp [State.phase, m.running, m.phase]

/-- The state has noted the same reports and bytes as the outputs hold. -/
structure Logs (s : State) (outputs : List Output) (refuses : Bool := false) : Prop where
  reports : (heard outputs).map .of = s.reports
  bytes : sentBytes outputs = encodeAll s.frames
  refuses : decide (.refused ∈ events outputs) = refuses

theorem refused_mem {phase} :
    .refused ∈ outputs.map (·.act) ++ [.state phase] ↔ .refused ∈ events outputs := by
  have (o : Output) : o.act = .refused ↔ o = .event .refused := by
    rcases o with e | _
    · cases e <;> simp [Output.act, Act.of]
    · simp [Output.act]
  simp [this]

theorem Logs.shows {before} (logs : Logs s outputs refuses) (advances : before ≤ s.phase) :
    Shows p before s (outputs.map (·.act) ++ [.state s.phase]) := by
  have plain : phases (outputs.map (·.act)) = [] ∧
      written (outputs.map (·.act)) = sentBytes outputs ∧
      .stalled ∉ outputs.map (·.act) ∧ .allocated ∉ outputs.map (·.act) := by
    clear logs
    induction outputs with
    | nil => simp [phases, written]
    | cons o _ ih =>
      rcases o with e | _
      · cases e <;> simpa [Output.act, Act.of, phases, written] using ih
      · simpa [Output.act, phases, written] using ih
  refine ⟨?_, ?_, ?_, ?_⟩
  · have cons (act) {xs ys : List Act} (same : xs.filter (isShown p) = ys.filter (isShown p)) :
        (act :: xs).filter (isShown p) = (act :: ys).filter (isShown p) := by
      simp only [List.filter_cons, same]
    rw [← logs.reports]
    clear logs plain
    induction outputs with
    | nil => rfl
    | cons o _ ih =>
      rcases o with e | _
      · cases e
        case refused => exact ih
        all_goals exact cons _ ih
      · exact ih
  · rw [written_append, plain.2.1, logs.bytes]; exact List.append_nil _
  · rw [phases_append, plain.1]
    simpa [phases] using show before.ctorIdx ≤ _ from advances
  · simp only [List.mem_append, plain]; simp

/-- From `s` the free implementation can end the step as the model does, in `c`. -/
def Finishes (p : Profile) (cfg : Config) (later : List UInt8) (step : Step) (s : State)
    (c : Connection) (outputs : List Output) (refuses : Bool := false) : Prop :=
  ∃ moved next, Moves p cfg s moved ∧ (∀ d ∈ moved.draft, d.complete = false) ∧
    Stops p cfg later moved step next ∧ Logs next outputs refuses ∧ Between cfg c next

theorem Moves.finishes (moves : Moves p cfg s t) :
    Finishes p cfg later step t c outputs refuses → Finishes p cfg later step s c outputs refuses :=
  fun ⟨moved, next, others, rest⟩ => ⟨moved, next, moves.trans others, rest⟩

theorem Mirrors.waits (m : Mirrors cfg c s) (noEcho : p.echoes = false) (other : step ≠ .eof)
    (short : NoWholeFrame s.unread)
    (takes : Receiver.Takes cfg s.ctx.receiver s.unread (.ok (c.receiver, none)))
    (logs : Logs s outputs refuses) : Finishes p cfg later step s c outputs refuses :=
  ⟨s, s, .none, m.flushed, .wait other short (fun _ => ⟨m.held, fun _ => m.pings⟩)
    (by simp [noEcho]), logs, .running m short takes⟩

end Wsfuzz.Library.Free
