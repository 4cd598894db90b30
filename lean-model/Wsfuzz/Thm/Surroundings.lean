import Wsfuzz.Spec.Library.Whole
import Wsfuzz.Thm.NoFalseAlarm
import Wsfuzz.Thm.Surroundings.Stretches

/-!
The judge in other surroundings. `Refutation/Library/Surroundings.lean` has runs that it rejects.
-/

namespace Wsfuzz.Library

variable {level : Level} {p : Profile} {cfg : Config} {steps : List Step} {trace : Trace}
  {entries : List Entry} {run : List (Nat × Entry)} {role : Role} {limit : Nat}

/-- The reduction leaves a plain run as it is. -/
theorem reduce_plain (same : trace.length = steps.length) :
    let all := stretches [] (plainEntries steps trace)
    (reduce [] all).map (·.1) = steps ∧ (reduce [] all).map (·.2) = trace ∧ all.all (·.length = 1) := by
  have pairs : plainEntries steps trace =
      (steps.zip trace).map fun x => ⟨x.1, x.2, false, false⟩ := by
    simp [plainEntries, List.zip_eq_zipWith]
  have plain : ∀ m ∈ plainEntries steps trace, m.blocked = false ∧ m.fromCallback = false := by
    rw [pairs]
    exact List.forall_mem_map.mpr fun _ _ => ⟨rfl, rfl⟩
  have back : (plainEntries steps trace).map (fun m => (m.step, m.acts)) = steps.zip trace := by
    simp [pairs, Function.comp_def]
  have short : ((plainEntries steps trace).map ([·])).all (·.length = 1) := by simp
  simp only [stretches_plain plain, reduce_singles, back, short, and_self,
    List.map_fst_zip (Nat.le_of_eq same.symm), List.map_snd_zip (Nat.le_of_eq same)]

/-- A run with no back-pressure and no call from a callback is judged as before. -/
theorem plain_judged_as_before (same : trace.length = steps.length) :
    AllowedAlone level p role limit (plainEntries steps trace) ↔
      Allowed level p ⟨role, limit, steps⟩ trace := by
  simp only [AllowedAlone, reduce_plain same, Bool.and_true]

/-- However the connections are interleaved, the run is allowed just if each is allowed alone. -/
theorem allowed_among_iff_alone : AllowedAmong level p role limit run ↔
    ∀ connection, AllowedAlone level p role limit (entriesOf connection run) := by
  refine ⟨fun all connection => ?_, fun all connection _ => all connection⟩
  by_cases mem : connection ∈ run.map (·.1)
  · exact all connection (by simpa only [List.mem_eraseDups] using mem)
  · have none : run.filter (·.1 = connection) = [] :=
      List.filter_eq_nil_iff.mpr fun x has eq => mem (List.mem_map.mpr ⟨x, has, by simpa using eq⟩)
    simp [entriesOf, none, AllowedAlone, stretches, reduce, Allowed, Script.turns, turnsFrom, cases]

private theorem allowed_reduced (produces : Free.Produces p cfg steps trace)
    (held : UnderBackPressure steps trace entries)
    (noCalls : p.echoes → ∀ step ∈ steps, step.call? = none)
    (keys : p.choosesKeys → cfg.role = .client → cfg.HasFreshKeys) :
    Allowed .strict p (cfg.script ((reduce [] (stretches [] entries)).map (·.1)))
      ((reduce [] (stretches [] entries)).map (·.2)) := by
  have ⟨same, runs⟩ :=
    Free.Runs.reduced produces held (free_allowed produces noCalls keys).wholeFrames []
  rw [same]
  exact free_allowed runs noCalls keys

/-- The free implementation is allowed on any number of connections, in any interleaving, whichever
of its steps the transport holds up and for however long. Keys are left out of it, as they are not
judged in a stretch. -/
theorem free_allowed_among (fixedKeys : p.choosesKeys = false)
    (each : ∀ connection, ∃ steps trace, Free.Produces p cfg steps trace ∧
      (p.echoes → ∀ step ∈ steps, step.call? = none) ∧
      UnderBackPressure steps trace (entriesOf connection run)) :
    AllowedAmong .strict p cfg.role cfg.limit run := by
  intro connection _
  obtain ⟨steps, trace, produces, noCalls, held⟩ := each connection
  have allowed := allowed_reduced produces held noCalls (by simp [fixedKeys])
  have same (all : Bool) : { p with choosesKeys := p.choosesKeys && all } = p := by
    cases p
    simp_all
  simpa only [AllowedAlone, same, Config.script] using allowed

/-- So is the model, under the profile that demands the most. -/
theorem model_allowed_among (keys : cfg.role = .client → cfg.HasFreshKeys)
    (each : ∀ connection, ∃ steps,
      UnderBackPressure steps (model.trace cfg steps) (entriesOf connection run)) :
    AllowedAmong .strict {} cfg.role cfg.limit run := fun connection _ =>
  (each connection).elim fun steps held =>
    allowed_reduced (model_is_free cfg steps rfl) held (by simp) fun _ => keys

/-- The reduction loses and adds nothing that was received or delivered. So the theorems on what
`Allowed` binds a run to deliver hold of a stretch too. -/
theorem stretch_keeps_deliveries (s : Stretch) (peerClosed) :
    (s.plain peerClosed).flatMap (·.1.bytes) = s.bytes ∧
      delivered ((s.plain peerClosed).map (·.2)) = reportedMessages s.acts := by
  have reports (bytes) :
      reportedMessages (s.reports ++ [.wrote bytes]) = reportedMessages s.acts := by
    simp only [reportedMessages, Stretch.reports, List.filterMap_append, List.filterMap_filter,
      List.filterMap_cons, List.filterMap_nil, List.append_nil]
    congr 1
    funext act
    cases act <;> rfl
  have calls (dealt : List (Call × List Frame)) (last : Step × List Act) :
      let all :=
        dealt.map (fun (call, own) => (Step.call call, [Act.wrote (encodeAll own)])) ++ [last]
      all.flatMap (·.1.bytes) = last.1.bytes ∧
        delivered (all.map (·.2)) = reportedMessages last.2 := by
    induction dealt with
    | nil => simp [delivered]
    | cons _ _ ih => exact ih
  unfold Stretch.plain
  split
  · exact (calls [] _).imp_right (·.trans (reports _))
  · split
    · next one => exact (calls [] _).imp (·.trans one.2.1.symm) (·.trans (reports _))
    · exact (calls _ _).imp_right (·.trans (reports _))

end Wsfuzz.Library
