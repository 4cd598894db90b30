import Wsfuzz.Spec.Library.Surroundings
import Wsfuzz.Spec.Library.Free

/-! What the reduction makes of a plain run, and of one that is held up. -/

namespace Wsfuzz.Library

variable {p : Profile} {cfg : Config} {steps : List Step} {trace : Trace} {entries : List Entry}
  {step : Step} {acts : List Act} {s : Stretch}

theorem stretches_plain (plain : ∀ m ∈ entries, m.blocked = false ∧ m.fromCallback = false) :
    stretches [] entries = entries.map ([·]) := by
  induction entries with
  | nil => rfl
  | cons m entries ih =>
    have rest := fun n mem => plain n (List.mem_cons_of_mem m mem)
    have next : entries.head?.any (·.fromCallback) = false := by
      cases entries <;> simp_all
    simp [stretches, next, (plain m (by simp)).1, ih rest]

theorem reduce_singles (received) :
    reduce received (entries.map ([·])) = entries.map fun m => (m.step, m.acts) := by
  induction entries generalizing received <;> simp_all [reduce]

theorem stretches_blocked (begun waiting : Stretch) {last : Entry} (all : ∀ m ∈ waiting, m.blocked)
    (clear : last.blocked = false) (next : entries.head?.any (·.fromCallback) = false) :
    stretches begun (waiting ++ last :: entries) =
      (begun ++ waiting ++ [last]) :: stretches [] entries := by
  induction waiting generalizing begun with
  | nil => simp [stretches, clear, next]
  | cons m waiting ih =>
    simp [stretches, all m, ih _ fun n mem => all n (List.mem_cons_of_mem m mem)]

theorem UnderBackPressure.noCallback (h : UnderBackPressure steps trace entries) :
    entries.head?.any (·.fromCallback) = false := by
  have all : ∀ m ∈ entries, m.fromCallback = false := by
    induction h with
    | nil => simp
    | free _ ih => simpa using ih
    | held holds _ ih =>
      exact fun m mem => (List.mem_append.mp mem).elim (holds.noCallback m) (ih m)
  cases entries <;> simp_all

/-- The acts, with all that was written put last. -/
def writesLast (acts : List Act) : List Act := acts.filter (·.isReport) ++ [.wrote (written acts)]

theorem HoldsUp.reduces (holds : HoldsUp step acts s) (whole : (split (written acts)).2 = [])
    (received rest) :
    reduce received (s :: rest) = (step, writesLast acts) :: reduce (received ++ s.bytes) rest := by
  have long : s.length ≠ 1 := by
    obtain ⟨waiting, last, rfl, some, -⟩ := holds.blocked
    simpa using some
  have output : s.output = written acts := by simp [Stretch.output, holds.output, whole]
  have lasts : ¬ ∃ m ∈ s, m.step = .eof := fun ⟨m, mem, eq⟩ => holds.lasts.2 m mem eq
  have ⟨bytes, taken⟩ := holds.input
  rw [reduce]
  simp only [if_neg long, if_neg lasts]
  cases step with
  | eof => exact absurd rfl holds.lasts.1
  | read data =>
    simp [Stretch.InDoubt, Stretch.plain, taken, bytes, Step.call?, Step.bytes, holds.noRefusal.2,
      output, holds.reports, writesLast]
  | call call =>
    have one : s.IsOneCall := ⟨by simp [taken, Step.call?], bytes, holds.noRefusal.2⟩
    simp [Stretch.InDoubt, Stretch.plain, one, taken, Step.call?, output, holds.reports, writesLast]

theorem written_writesLast : written (writesLast acts) = written acts := by
  have none : written (acts.filter (·.isReport)) = [] := by
    simp only [written, List.flatMap_eq_nil_iff, List.mem_filter]
    intro act ⟨_, report⟩
    cases act <;> simp_all [Act.isReport]
  unfold written at none ⊢
  simp [writesLast, none, written]

theorem phases_writesLast : phases (writesLast acts) = phases acts := by
  simp only [phases, writesLast, List.filterMap_append, List.filterMap_filter]
  simp only [List.filterMap_cons, List.filterMap_nil, List.append_nil]
  congr 1
  funext act
  cases act <;> rfl

namespace Free

theorem Shows.writesLast {before state} (h : Shows p before state acts) :
    Shows p before state (writesLast acts) where
  reports := by
    rw [← h.reports, Library.writesLast, List.filter_append, List.filter_filter]
    refine (List.append_nil _).trans (List.filter_congr fun act _ => ?_)
    cases act <;> simp [isShown, Act.isReport]
  bytes := written_writesLast.trans h.bytes
  states := by simpa only [phases_writesLast] using h.states
  progress := by simpa [Library.writesLast, Act.isReport] using h.progress

theorem Answers.writesLast {later state next} (h : Answers p cfg later state step acts next)
    (taken : .refused ∉ acts) : Answers p cfg later state step (writesLast acts) next := by
  cases h with
  | live isOpen begins moves drafts stops shows =>
    have same : (Act.refused ∈ Library.writesLast acts) = (Act.refused ∈ acts) := by
      simp [Library.writesLast, taken]
    exact .live isOpen (by simpa only [same] using begins) moves drafts stops shows.writesLast
  | over body closed may shows => exact .over body closed may shows.writesLast

/-- The reduction of a free run under back-pressure is a free run of the same steps. -/
theorem Runs.reduced {state} (runs : Runs p cfg state steps trace)
    (held : UnderBackPressure steps trace entries)
    (whole : ∀ acts ∈ trace, (split (written acts)).2 = []) (received) :
    (reduce received (stretches [] entries)).map (·.1) = steps ∧
      Runs p cfg state steps ((reduce received (stretches [] entries)).map (·.2)) := by
  induction held generalizing state received with
  | nil => exact ⟨rfl, .nil⟩
  | free rest ih =>
    cases runs with | cons answers runs =>
    have ih := ih runs fun acts mem => whole acts (List.mem_cons_of_mem _ mem)
    simp only [stretches, rest.noCallback, Bool.or_self, Bool.false_eq_true, if_false, reduce,
      List.nil_append, List.length_singleton, if_true, List.map_cons, List.map_nil,
      List.cons_append]
    exact ⟨congrArg _ (ih _).1, .cons answers (ih _).2⟩
  | held holds rest ih =>
    cases runs with | cons answers runs =>
    have ih := ih runs fun acts mem => whole acts (List.mem_cons_of_mem _ mem)
    obtain ⟨waiting, last, rfl, -, all, clear⟩ := holds.blocked
    rw [List.append_assoc, List.singleton_append, stretches_blocked _ _ all clear rest.noCallback,
      List.nil_append, holds.reduces (whole _ (by simp))]
    exact ⟨congrArg _ (ih _).1, .cons (answers.writesLast holds.noRefusal.1) (ih _).2⟩

end Free

theorem cases_turns {level role} (past) (turns : List Turn) :
    (cases p level role past turns).map (·.now) = turns := by
  induction turns generalizing past <;> simp_all [cases]

theorem turnsFrom_leftovers (incoming outgoing unread) (same : trace.length = steps.length) :
    (turnsFrom incoming outgoing unread steps trace).map (·.leftover) =
      trace.map fun acts => (split (written acts)).2 := by
  induction steps generalizing trace incoming outgoing unread with
  | nil => cases trace <;> simp_all [turnsFrom]
  | cons step steps ih =>
    cases trace with
    | nil => simp at same
    | cons acts trace => simp [turnsFrom, ih _ _ _ (Nat.succ.inj same)]

theorem Allowed.wholeFrames {level script} (allowed : Allowed level p script trace) :
    ∀ acts ∈ trace, (split (written acts)).2 = [] := by
  intro acts mem
  have mem := List.mem_map_of_mem (f := fun acts => (split (written acts)).2) mem
  rw [← turnsFrom_leftovers { role := script.role, limit := script.limit }
      (outgoingStart script.role) [] allowed.1,
    ← cases_turns (p := p) (level := level) (role := script.role) {} (turnsFrom ..),
    List.map_map] at mem
  obtain ⟨c, mem, eq⟩ := List.mem_map.mp mem
  exact eq.symm.trans (allowed.2 c mem).2.1.1

end Wsfuzz.Library
