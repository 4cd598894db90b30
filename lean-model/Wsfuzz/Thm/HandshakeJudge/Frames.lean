import Wsfuzz.Thm.Handshake.Reads
import Wsfuzz.Thm.HandshakeJudge.Model

/-! Where the judge cuts a run of the model, what follows is a run of the connection alone. -/

namespace Wsfuzz.Handshake

open Library (Act Step)

variable {s : Setup} {h : Head}

private theorem dropWritten_zero (acts) : dropWritten 0 acts = acts := by
  induction acts with
  | nil => rfl
  | cons act acts ih => cases act <;> simp [dropWritten, ih]

private theorem trace_drop {m : Machine} (state) (early later : List Step) :
    (m.trace s state (early ++ later)).drop early.length =
      m.trace s (m.after s state (inputsOf early)) later := by
  induction early generalizing state with
  | nil => rfl
  | cons step early ih => simpa [Machine.trace, inputsOf, Machine.after_append] using ih _

theorem trace_length {m : Machine} (state steps) : (m.trace s state steps).length = steps.length := by
  induction steps generalizing state <;> simp [Machine.trace, *]

theorem traceByReads_eq (state steps) : model.traceByReads s state steps = model.trace s state steps := by
  have outputs (state n bytes) : (model.effects s state n bytes).flatMap (·.outputs) =
      model.outputs s state (bytes.map .byte) := by
    induction bytes generalizing state n with
    | nil => rfl
    | cons b bytes ih =>
      simp only [Machine.effects, List.flatMap_append, ih, List.map_cons, Machine.outputs]
      split <;> simp [*]
  induction steps generalizing state with
  | nil => rfl
  | cons step steps ih =>
    cases step <;> simp [Machine.traceByReads, Machine.trace, ih, read_eq_steps, outputs, Step.inputs]

private theorem acts_plain (outputs : List Wsfuzz.Output) (phase) :
    actsOf ((outputs.map Output.plain).map (·.deed) ++ (Stage.past phase).deeds) =
      outputs.map (·.act) ++ [.state phase] := by
  simp [actsOf, Function.comp_def, Output.deed, Stage.deeds]

private theorem trace_past (c steps) : (model.trace s (.past c) steps).map actsOf =
    Wsfuzz.model.traceWith (fun c step => Wsfuzz.model.run s.cfg c step.inputs) c steps := by
  induction steps generalizing c with
  | nil => rfl
  | cons step steps ih =>
    simp only [Machine.trace, run_past, List.map_cons, ih, State.stage, acts_plain]; rfl

private theorem inputsOf_lasting {steps : List Step} (lasts : .eof ∉ steps) :
    .eof ∉ inputsOf steps ∧ received (inputsOf steps) = steps.flatMap (·.bytes) := by
  induction steps with
  | nil => exact ⟨nofun, rfl⟩
  | cons step steps ih =>
    have ih := ih (List.not_mem_of_not_mem_cons lasts)
    rw [inputsOf, List.flatMap_cons, List.flatMap_cons, ← inputsOf, ← ih.2]
    cases step <;> simp [Step.inputs, Step.bytes, ih.1] at lasts ⊢

/-- The steps that bring the first part of a valid head, and then its last bytes. -/
private theorem finish (takes : s.Takes h) {early : List Step} {last : Bytes} (lasts : .eof ∉ early)
    (parts : h.encode = early.flatMap (·.bytes) ++ last) (filled : last ≠ []) :
    let state := model.after s (start s).1 (inputsOf early)
    state.stage = .handshaking ∧ model.after s state (last.map .byte) = .past {} ∧
      model.outputs s state (last.map .byte) = s.success h := by
  have ⟨_, after, outputs⟩ := takes.fed
  have fits := takes.1.2
  have := List.length_pos_iff.mpr filled
  rw [parts, List.length_append] at fits
  obtain ⟨p, scanned⟩ := scan_take (limit := s.headLimit) (n := (early.flatMap (·.bytes)).length)
    takes.1.1.plain (by rw [← Head.encode, parts, List.length_append]; omega) (by omega)
  rw [← Head.encode, parts, List.take_left] at scanned
  simp only [Machine.feed, start_waits takes.waits, parts, List.map_append] at after outputs ⊢
  rw [Machine.after_append, (feed_pending scanned).1] at after
  rw [Machine.outputs_append, (feed_pending scanned).1, (feed_pending scanned).2] at outputs
  rw [after_pending (inputsOf_lasting lasts).1 ((inputsOf_lasting lasts).2 ▸ scanned)]
  exact ⟨rfl, after, outputs⟩

private theorem silent_while_handshaking {inputs} (role : s.cfg.role = .server)
    (stage : (model.after s (start s).1 inputs).stage = .handshaking) :
      written (model.run s inputs) = [] := by
  have past (c inputs) : (model.after s (.past c) inputs).stage ≠ .handshaking := by
    rw [(run_past c inputs).1]; nofun
  simp only [Machine.run, start, role, List.nil_append] at stage ⊢
  generalize ({} : Pending) = p at stage
  induction inputs generalizing p with
  | nil => rfl
  | cons input inputs ih =>
    cases input with
    | call _ => exact ih p stage
    | eof => exact absurd stage (past _ _)
    | byte b =>
      simp only [Machine.after, Machine.outputs, step_byte] at stage ⊢
      rcases verdict_cases s (p.next s.headLimit b) with ⟨q, more⟩ | ⟨-, ⟨_, over⟩ | ⟨_, over⟩⟩
      · rw [more] at stage ⊢; exact ih q stage
      all_goals rw [over] at stage; exact absurd stage (past _ _)

theorem framesTrace_model {steps} (opened : ((model.course s steps).exchange {}).after.opened.isSome) :
    (model.course s steps).framesTrace =
      Wsfuzz.model.trace s.cfg (model.course s steps).framesScript.steps := by
  by_cases waits : s.Waits
  case neg => simp [Course.exchange, seenAfter_course, seen_fails waits] at opened
  obtain ⟨h, more, takes, start, wrote⟩ : ∃ h more, s.Takes h ∧ h.encode <+: liveBytes steps ∧
      ((model.course s steps).exchange {}).after.written = (s.ours h).encode ++ more := by
    have after : Seen s _ ((model.course s steps).exchange {}).after := (course_ofModel waits steps).after
    generalize ((model.course s steps).exchange {}).after = seen at after opened
    cases after with
    | opened h more _ takes start => exact ⟨h, more, takes, start.trans (liveBytes_take ..), rfl⟩
    | _ => cases opened
  obtain ⟨rest, read⟩ := takes.lenient start
  obtain ⟨early, bytes, later, split, lasts, count, short, long⟩ :=
    course_split (m := model) (s := s) (steps := steps) (read ▸ rfl)
  simp only [read, Head.lenient] at short long
  obtain ⟨last, surplus, rfl, parts⟩ : ∃ last surplus, bytes = last ++ surplus ∧
      h.encode = early.flatMap (·.bytes) ++ last := by
    refine ⟨_, _, (bytes.take_append_drop (h.encode.length - (early.flatMap (·.bytes)).length)).symm, ?_⟩
    refine (List.prefix_iff_eq_take.mp start).trans ?_
    rw [split, liveBytes_append lasts, List.take_append, List.take_of_length_le (Nat.le_of_lt short)]
    exact congrArg _ (List.take_append_of_le_length (l₁ := bytes) (by omega))
  have ⟨stage, after, outputs⟩ := finish takes lasts parts (by rintro rfl; simp [parts] at short)
  have script : (model.course s steps).framesScript.steps = .read surplus :: later := by
    show .read (((steps.take (_ + 1)).flatMap (·.bytes)).drop (Lenient.of (liveBytes steps)).size) ::
      steps.drop (_ + 1) = _
    rw [read, count, split, List.take_length_add_append, List.drop_length_add_append,
      List.flatMap_append]
    generalize early.flatMap (·.bytes) = first at parts
    simp [Head.lenient, Step.bytes, ← List.append_assoc, ← parts]
  have trace : ((model.course s steps).trace.drop early.length).map actsOf =
      (Wsfuzz.model.trace s.cfg (.read surplus :: later)).modifyHead
        (actsOf ((s.success h).map (·.deed)) ++ ·) := by
    rw [Wsfuzz.Machine.trace, ← trace_past, split, Machine.course, trace_drop]
    simp only [Machine.trace, Step.inputs, List.map_append]
    rw [Machine.after_append, Machine.outputs_append, after, outputs]
    simp [actsOf]
  rw [Course.framesTrace, script, count, trace, List.modifyHead_modifyHead]
  refine (congrArg (List.modifyHead · _) (funext fun acts => ?_)).trans (congrFun List.modifyHead_id _)
  have sameRole : ((model.course s steps).exchange {}).role = s.cfg.role := rfl
  cases role : s.cfg.role <;> rw [role] at sameRole
  · obtain ⟨_, -, answer⟩ := takes.answer role
    have before : ((model.course s steps).exchange {}).before.written = [] := by
      simp only [Course.exchange, seenAfter_course, written_observe, count]
      rw [split, List.take_left, silent_while_handshaking role stage]
    have success : actsOf ((s.success h).map (·.deed)) = [.wrote (s.ours h).encode] := by
      simp [Setup.success, Setup.ours, role, actsOf, Output.deed]
    have filled : (s.ours h).encode ≠ [] := by simp [Head.encode, encodeLines]
    simp [sameRole, Exchange.ours, wrote, answer_switches answer.formed answer.switches, before, success,
      Head.lenient, dropWritten, filled, dropWritten_zero]
  · simp [sameRole, Setup.success, role, actsOf, Output.deed, dropWritten_zero]

end Wsfuzz.Handshake
