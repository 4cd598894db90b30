import Wsfuzz.Spec.Library.Handshake.Played
import Wsfuzz.Thm.Handshake.Runs

/-! What the judge observes of a run of the model. -/

namespace Wsfuzz.Handshake

open Library (Step)

variable {s : Setup} {outputs : List Output} {plain : List Wsfuzz.Output}

def observe (outputs : List Output) : Observation := .of (outputs.map (·.deed))

theorem written_observe : (observe outputs).written = written outputs := by
  induction outputs with
  | nil => rfl
  | cons output outputs ih =>
    rcases output with _ | _ | _ | (_ | _ | _ | _ | _ | _) | _ <;>
      first | exact ih | exact congrArg (_ ++ ·) ih

theorem opened_observe : (observe outputs).opened = opening outputs := by
  simp only [observe, Observation.of, List.findSome?_map, opening]
  congr; funext output; cases output <;> rfl

private theorem acted_cons {output} (quiet : output.deed.tellsOfFrame = false)
    (rest : output.deed.subprotocol? = none → (observe outputs).acted = false) :
    (observe (output :: outputs)).acted = false := by
  simp only [observe, Observation.of, List.map_cons, List.takeWhile_cons] at rest ⊢
  split
  next none => rw [List.any_cons, quiet, rest (by simpa using none)]; rfl
  · rfl

private theorem acted_idle (idle : ∀ output ∈ plain, Idle output) (rest : (observe outputs).acted = false) :
    (observe (plain.map .plain ++ outputs)).acted = false := by
  induction plain with
  | nil => exact rest
  | cons output _ ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.mp idle
    exact acted_cons (by rcases first with rfl | rfl <;> rfl) fun _ => ih others

private theorem acted_only_idle (idle : ∀ output ∈ plain, Idle output) :
    (observe (plain.map .plain)).acted = false := by simpa using acted_idle (outputs := []) idle rfl

private theorem acted_greeting (rest : (observe outputs).acted = false) :
    (observe (s.greeting ++ outputs)).acted = false := by
  unfold Setup.greeting; split <;> exact rest

/-- The three ways to be seen, given the bytes that were received. -/
inductive Seen (s : Setup) (bytes : Bytes) : Observation → Prop
  | waiting (ended) : (∀ h : Head, h.WellFormed → ¬ h.encode <+: bytes) →
    Seen s bytes { written := written s.greeting, ended }
  | failed (fault) : (∀ h, s.Reads h → h.encode <+: bytes → s.objection h.lines = some fault) →
    Seen s bytes { written := written s.greeting ++ written (fail s fault).2, ended := true }
  | opened (h more ended) : s.Takes h → h.encode <+: bytes →
    Seen s bytes { written := (s.ours h).encode ++ more, opened := s.agreed h, ended }

private theorem observe_eq (acted : (observe outputs).acted = false) :
    observe outputs =
      { written := written outputs, opened := opening outputs, ended := (observe outputs).ended } := by
  rw [← written_observe, ← opened_observe, ← acted]

theorem seen_run (waits : s.Waits) (inputs) : Seen s (live inputs) (observe (model.run s inputs)) := by
  obtain ⟨_, same, outcome⟩ := run_outcome waits inputs
  rw [same]
  cases outcome with
  | waiting idle short =>
    rw [observe_eq (acted_greeting (acted_only_idle idle))]
    simpa [written_idle idle] using Seen.waiting _ short
  | @failed early later fault idle after faulty =>
    have acted : (observe ((fail s fault).2 ++ later.map .plain)).acted = false := by
      unfold fail; split <;> exact acted_only_idle after
    have ended :
        (observe (s.greeting ++ (early.map .plain ++ ((fail s fault).2 ++ later.map .plain)))).ended := by
      unfold fail; split <;> simp [observe, Observation.of, Output.deed, Deed.tellsOfEnd]
    rw [List.append_assoc, observe_eq (acted_greeting (acted_idle idle acted)), ended]
    simpa [written_idle idle, written_idle after] using Seen.failed fault faulty
  | opened later h idle takes start =>
    rw [List.append_assoc, observe_eq (acted_greeting (acted_idle idle rfl))]
    simpa [written_idle idle, ← written_success] using
      Seen.opened h (written (later.map .plain)) _ takes start

theorem seen_fails (fails : ¬ s.Waits) (inputs) : observe (model.run s inputs) = { ended := true } := by
  obtain ⟨later, same, idle⟩ := run_fails fails inputs
  rw [same, observe_eq (outputs := [_] ++ _) (acted_only_idle idle), written_append, written_idle idle,
    opening_append, opening_plain]
  rfl

/-! ## Steps -/

def inputsOf (steps : List Step) : List Input := steps.flatMap (·.inputs)

private theorem of_skip (before after : List Deed) (stage : Stage) :
    Observation.of (before ++ (stage.deeds ++ after)) = .of (before ++ after) := by
  cases stage; rfl
  induction before with
  | nil => rfl
  | cons deed before ih =>
    simp only [Observation.of, Observation.mk.injEq] at ih ⊢
    refine ⟨by cases deed <;> simp [actsOf, Library.written, Stage.deeds], ?_, ?_, ?_⟩
    · simp only [List.cons_append, List.findSome?_cons, ih]
    · simp only [List.cons_append, List.any_cons, ih]
    · simp only [List.cons_append, List.takeWhile_cons]; split <;> simp only [List.any_cons, ih]

theorem seenAfter_course {m : Machine} (steps n) :
    (m.course s steps).seenAfter n = observe (m.run s (inputsOf (steps.take n))) := by
  simp only [Course.seenAfter, Machine.course, observe, Machine.run, List.map_append]
  generalize (m.start s).2.map (·.deed) = first, (m.start s).1 = state
  induction steps generalizing first state n with
  | nil => simp [Machine.trace, inputsOf, Machine.outputs]
  | cons step steps ih =>
    cases n with
    | zero => rfl
    | succ n =>
      simp only [Machine.trace, List.take_succ_cons, List.flatten_cons, List.append_assoc]
      rw [← List.append_assoc first, of_skip, ih]
      simp [inputsOf, Machine.outputs_append]

/-- The bytes of the reads before any end of the transport. -/
def liveBytes (steps : List Step) : Bytes := (steps.takeWhile (· ≠ .eof)).flatMap (·.bytes)

theorem live_inputsOf (steps) : live (inputsOf steps) = liveBytes steps := by
  induction steps with
  | nil => rfl
  | cons step steps ih =>
    cases step with
    | eof => rfl
    | call _ => exact ih
    | read bytes =>
      rw [live, inputsOf, List.flatMap_cons, List.takeWhile_append_of_pos (by simp [Step.inputs]),
        received_append, Step.inputs, received_bytes]
      exact congrArg (bytes ++ ·) ih

theorem liveBytes_append {early : List Step} (lasts : .eof ∉ early) (later) :
    liveBytes (early ++ later) = early.flatMap (·.bytes) ++ liveBytes later := by
  rw [liveBytes, List.takeWhile_append_of_pos fun _ mem => by simpa using ne_of_mem_of_not_mem mem lasts,
    List.flatMap_append, liveBytes]

theorem liveBytes_take (steps : List Step) (n) : liveBytes (steps.take n) <+: liveBytes steps := by
  obtain ⟨more, same⟩ := List.take_prefix n (steps.takeWhile (· ≠ .eof))
  exact ⟨more.flatMap (·.bytes),
    by rw [liveBytes, ← List.take_takeWhile, ← List.flatMap_append, same, liveBytes]⟩

/-- The read that holds the `n`th byte. -/
theorem split_steps {steps : List Step} {n} (positive : 0 < n) (comes : n ≤ (liveBytes steps).length) :
    ∃ early bytes later, steps = early ++ .read bytes :: later ∧ .eof ∉ early ∧
      stepsBefore n steps = early.length ∧ (early.flatMap (·.bytes)).length < n ∧
      n ≤ (early.flatMap (·.bytes)).length + bytes.length := by
  induction steps generalizing n with
  | nil => exact absurd comes (Nat.not_le.mpr positive)
  | cons step steps ih =>
    by_cases ends : step = .eof
    · subst ends; exact absurd comes (Nat.not_le.mpr positive)
    by_cases here : n ≤ step.bytes.length
    · cases step with
      | read bytes =>
        exact ⟨[], bytes, steps, rfl, nofun, if_pos here, positive, by simpa [Step.bytes] using here⟩
      | _ => exact absurd here (Nat.not_le.mpr positive)
    · rw [← List.singleton_append, liveBytes_append (by simp [Ne.symm ends])] at comes
      obtain ⟨early, bytes, later, rfl, lasts, count, short, long⟩ :=
        @ih (n - step.bytes.length) (by omega) (by simp at comes; omega)
      refine ⟨step :: early, bytes, later, rfl, by simp [lasts, Ne.symm ends],
        (if_neg here).trans (congrArg (· + 1) count), ?_, ?_⟩ <;>
        rw [List.flatMap_cons, List.length_append] <;> omega

end Wsfuzz.Handshake
