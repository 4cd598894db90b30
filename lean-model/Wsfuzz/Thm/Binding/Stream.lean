import Wsfuzz.Thm.Library.Judge

/-! Where the frames of one turn lie in a stream that is known to start with certain frames. -/

namespace Wsfuzz.Library

variable {c : Case} {j next : Judge} {later : List Step} {arrived sent todo : List Frame}
  {rest : List UInt8}

/-- The bytes that the judge has yet to cut into frames. -/
def Judge.stream (j : Judge) (steps : List Step) : List UInt8 :=
  j.unread ++ steps.flatMap Step.bytes

private theorem comparable {xs ys : List Frame} {a b} (wx : ∀ f ∈ xs, f.WellFormed)
    (wy : ∀ f ∈ ys, f.WellFormed) (eq : encodeAll xs ++ a = encodeAll ys ++ b) :
    xs <+: ys ∨ ∃ f extra, xs = ys ++ f :: extra := by
  induction xs generalizing ys with
  | nil => simp
  | cons x xs ih =>
    obtain _ | ⟨y, ys⟩ := ys
    · simp
    simp only [List.forall_mem_cons, encodeAll_cons, List.append_assoc] at wx wy eq
    cases Frame.eq_of_encode_append wx.1 wy.1 eq
    simpa using ih wx.2 wy.2 (List.append_cancel_left eq)

namespace Judge.Reads

variable (reads : j.Reads later c arrived sent next)
include reads

theorem stream : j.stream (c.now.step :: later) = encodeAll arrived ++ next.stream later := by
  rw [Judge.stream, List.flatMap_cons, ← List.append_assoc, reads.input.eq, List.append_assoc]; rfl

theorem begun_eq {f : Frame} {g} (wf : f.WellFormed) (starts : f.encode <+: next.stream later)
    (begun : g ∈ c.now.begun) : g = { ctx := next.incoming, frame := f } := by
  rw [reads.begun] at begun
  rw [begunFrame_eq (fun empty => by simp [begunFrame, empty] at begun) wf starts] at begun
  exact (Option.some.inj begun).symm

/-- The turn brings all of the frames, or it stops before the end of one. -/
theorem all_or_part (eq : j.stream (c.now.step :: later) = encodeAll todo ++ rest)
    (wf : ∀ f ∈ todo, f.WellFormed) : place j.incoming todo <+: c.now.arrived ∨
      ∃ f more, todo = arrived ++ f :: more ∧ next.stream later = encodeAll (f :: more) ++ rest ∧
        ∀ g ∈ c.now.begun, g = { ctx := next.incoming, frame := f } := by
  rw [reads.stream] at eq
  obtain ⟨extra, rfl⟩ | ⟨f, more, rfl⟩ := comparable wf reads.input.wellFormed eq.symm
  · exact .inl (by simp [reads.placesArrived])
  rw [encodeAll_append, List.append_assoc, List.append_cancel_left_eq] at eq
  exact .inr ⟨f, more, rfl, eq, fun _ => reads.begun_eq (wf f (by simp)) (by simp [eq])⟩

/-- If the stream is just these frames, the turn sees no others. -/
theorem within (eq : j.stream (c.now.step :: later) = encodeAll todo)
    (wf : ∀ f ∈ todo, f.WellFormed) : ∃ more, todo = arrived ++ more ∧
      next.stream later = encodeAll more ∧ ∀ g ∈ c.now.begun, g ∈ place next.incoming more := by
  rw [reads.stream] at eq
  obtain ⟨more, rfl⟩ | ⟨f, _, rfl⟩ :=
    comparable reads.input.wellFormed wf (eq.trans (List.append_nil _).symm)
  case inr => simp [f.encode_ne_nil] at eq
  rw [encodeAll_append, List.append_cancel_left_eq] at eq
  refine ⟨more, rfl, eq, fun g begun => ?_⟩
  cases more with
  | nil => simp [reads.begun, begunFrame, (List.append_eq_nil_iff.mp eq).1] at begun
  | cons f _ => exact reads.begun_eq (f := f) (wf f (by simp)) (by simp [eq]) begun ▸ .head _

end Judge.Reads

theorem Case.takenCall_mem {call} (taken : call ∈ c.now.takenCall) : call ∈ c.now.step.call? :=
  (Option.ite_none_left_eq_some.mp taken).2

theorem Case.Lawful.whileLive (lawful : c.Lawful) (live : c.past.Live) : c.WhileLive :=
  Eq.mp (if_pos live) lawful.1

namespace Case.WhileLive

theorem delivers (h : c.WhileLive) : c.DeliversMessages := h.1
theorem cause (h : c.WhileLive) : c.EndsWithCause := h.2.2.2.2.1
theorem pong (h : c.WhileLive) : c.AnswersPing := h.2.2.2.2.2.2.1
theorem close (h : c.WhileLive) : c.AnswersClose := h.2.2.2.2.2.2.2.1
theorem takes (h : c.WhileLive) : c.TakesValidCalls := h.2.2.2.2.2.2.2.2.2.2.1

end Case.WhileLive

end Wsfuzz.Library
