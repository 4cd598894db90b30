import Wsfuzz.Thm.Lemmas.Run

/-! How one step moves the phase, from any state at all. -/

namespace Wsfuzz

/-- Open, closing, closed. -/
instance : LE Phase := ⟨fun p q => p.ctorIdx ≤ q.ctorIdx⟩

instance : DecidableLE Phase := fun _ _ => Nat.decLe _ _

/-- Nothing is delivered and nothing is sent: at most, calls are refused. -/
abbrev Silent (outputs : List Output) : Prop := ∀ output ∈ outputs, output = .event .refused

variable {cfg : Config} {c : Connection}

theorem Connection.phase_react (event) :
    (c.react cfg event).1.phase = if event.isFinal then .closed else c.phase := by
  unfold react; split <;> split <;> rfl

theorem Connection.events_react (event) : events (c.react cfg event).2 = [event] := by
  unfold react; cases event.reply c.phase <;> rfl

theorem phase_le_step (input) : c.phase ≤ (step cfg c input).1.phase := by
  have refl (p : Phase) : p ≤ p := Nat.le_refl _
  have top (p : Phase) : p ≤ .closed := by cases p <;> decide
  have bottom (p : Phase) : .open ≤ p := Nat.zero_le _
  cases input <;> simp only [step, Connection.receive, Connection.send, Connection.endTransport]
  all_goals repeat' split
  all_goals grind [Connection.phase_react]

theorem step_of_closed (closed : c.phase = .closed) (input) :
    step cfg c input = (c, if input matches .call _ then [.event .refused] else []) := by
  cases input <;> simp [step, Connection.receive, Connection.send, Connection.endTransport, closed]

theorem run_of_closed (closed : c.phase = .closed) (inputs) :
    model.after cfg c inputs = c ∧ Silent (model.outputs cfg c inputs) := by
  induction inputs with
  | nil => exact ⟨rfl, nofun⟩
  | cons input inputs ih =>
    simp only [Machine.after_cons, Machine.outputs_cons, step_of_closed closed]
    exact ⟨ih.1, List.forall_mem_append.mpr ⟨by split <;> simp, ih.2⟩⟩

/-- A step that reports a Close or a failure ends in `closed`. -/
theorem closed_of_final {input event} (reported : event ∈ events (step cfg c input).2)
    (final : event.isFinal) : (step cfg c input).1.phase = .closed := by
  revert reported
  cases input <;> simp only [step, Connection.receive, Connection.send, Connection.endTransport]
  all_goals repeat' split
  all_goals simp only [Connection.events_react, Connection.phase_react, Connection.emit, events_nil,
    events_event, events_sent]
  all_goals grind [Event.isFinal]

theorem closed_after_final {inputs event} (reported : event ∈ events (model.outputs cfg c inputs))
    (final : event.isFinal) : (model.after cfg c inputs).phase = .closed := by
  induction inputs generalizing c with
  | nil => cases reported
  | cons input inputs ih =>
    rw [Machine.outputs_cons, events_append, List.mem_append] at reported
    rcases reported with now | later
    · have closed := closed_of_final now final
      rwa [Machine.after_cons, (run_of_closed closed inputs).1]
    · exact ih later

end Wsfuzz
