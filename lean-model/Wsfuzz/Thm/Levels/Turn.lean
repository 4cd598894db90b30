import Wsfuzz.Thm.Library.Turn

/-!
One turn at the two levels. The MUST level counts the limit in every way, so it may see more frames
pass than the strict level does. That happens only in a turn that ends the connection.
-/

namespace Wsfuzz.Library

/-- How the summaries of the same strictly lawful turns compare at the two levels. -/
structure History.Laxer (strict must : History) : Prop where
  calls : must.calls = strict.calls
  sent : must.sent = strict.sent
  closing : must.closing = strict.closing
  sender : must.sender = strict.sender
  ended : must.ended = strict.ended
  goesOn : strict.ended = false → must.stop = strict.stop ∧ must.unanswered = strict.unanswered
  caused : strict.caused ⊆ must.caused
  readClose : must.readClose → strict.stop = some true

/-- The same turn at the two levels. -/
structure Case.Laxer (s m : Case) : Prop where
  strict : s.level = .strict
  must : m.level = .must
  declared : m.declared = s.declared
  role : m.role = s.role
  now : m.now = s.now
  past : s.past.Laxer m.past

namespace Case.Laxer

variable {s m : Case} (h : s.Laxer m)
include h

theorem live : m.past.Live ↔ s.past.Live := by
  have := h.past.goesOn
  simp only [History.Live, h.past.ended]; grind

theorem isClosing : m.IsClosing ↔ s.IsClosing := by simp [IsClosing, h.now, h.past.closing]

theorem endsNow : m.EndsNow ↔ s.EndsNow := by simp [EndsNow, h.now, h.isClosing]

theorem ended : m.Ended ↔ s.Ended := by simp [Ended, h.now, h.endsNow, h.past.ended]

theorem sender : m.sender = s.sender := by
  simp [Case.sender, h.now, h.past.closing, h.past.sender]

theorem sent : m.sent = s.sent := by simp [Case.sent, h.now, h.past.sent]

theorem calls : m.calls = s.calls := by simp [Case.calls, h.now, h.past.calls]

theorem profile : m.profile = s.profile.anyLimit := by
  rw [Case.profile, if_pos (.inl h.must), h.declared]
  rcases s.profile_eq with eq | eq <;> rw [eq] <;> rfl

theorem profile_of_closing (closing : s.IsClosing) : m.profile = s.profile := by
  simp [Case.profile, h.must, h.declared, closing]

theorem mayPass {f : Placed} (pass : f.MayPass s.profile) : f.MayPass m.profile :=
  h.profile ▸ pass.anyLimit

theorem mustPass {f : Placed} (pass : f.MustPass m.profile) : f.MustPass s.profile :=
  (h.profile ▸ pass).of_anyLimit

theorem passed : s.now.passed s.profile <+: s.now.passed m.profile :=
  Turn.prefix_passed Turn.passed_prefix fun f mem => (Turn.allPass_passed f mem).imp_left h.mayPass

theorem sure : s.now.sure m.profile <+: s.now.sure s.profile :=
  Turn.prefix_sure (List.takeWhile_prefix _) fun f mem =>
    (Turn.allSure_sure f mem).imp_left h.mustPass

theorem sureClose {f} (sure : s.now.sureClose m.profile = some f) :
    s.now.sureClose s.profile = some f :=
  have ⟨front, back, eq, pass, must, close⟩ := Turn.sureClose_iff.mp sure
  Turn.sureClose_iff.mpr
    ⟨front, back, eq, fun g mem => (pass g mem).imp_left h.mustPass, h.mustPass must, close⟩

/-- Both levels stop at the same frame, or the strict level stops at one that it must refuse. -/
theorem same_or_refused :
    s.now.passed m.profile = s.now.passed s.profile ∧ s.now.stop m.profile = s.now.stop s.profile ∧
      (∀ f ∈ s.now.stop s.profile, f.MayPass m.profile ↔ f.MayPass s.profile) ∨
    ¬ s.IsClosing ∧ ∃ f ∈ s.now.stop s.profile, ¬ f.MayPass s.profile := by
  by_cases closing : s.IsClosing
  · simp [h.profile_of_closing closing]
  by_cases refused : ∃ f ∈ s.now.stop s.profile, ¬ f.MayPass s.profile
  · exact .inr ⟨closing, refused⟩
  have passes : ∀ f ∈ s.now.stop s.profile, f.MayPass s.profile := by simpa using refused
  obtain ⟨back, eq, pass, stop, -⟩ := s.now.passed_spec s.profile
  have same := Turn.passed_eq (p := m.profile) eq (fun f mem => (pass f mem).imp_left h.mayPass)
    fun f mem both => both.2 (Turn.stop_isClose (stop ▸ mem) (passes f (stop ▸ mem)))
  exact .inl ⟨same.1, stop ▸ same.2, fun f mem => ⟨fun _ => passes f mem, h.mayPass⟩⟩

theorem same_or_ends (refuses : s.RefusesInvalid) :
    s.now.passed m.profile = s.now.passed s.profile ∧ s.now.stop m.profile = s.now.stop s.profile ∧
      (∀ f ∈ s.now.stop s.profile, f.MayPass m.profile ↔ f.MayPass s.profile) ∨ s.EndsNow :=
  h.same_or_refused.imp_right fun ⟨closing, f, stop, invalid⟩ =>
    (Eq.mp (if_neg closing) (refuses f stop invalid (.inl h.strict))).1

theorem goesOn (refuses : s.past.Live → s.RefusesInvalid) (on : ¬ s.Ended) :
    m.stop = s.stop ∧ m.unanswered = s.unanswered := by
  simp only [Ended, not_or, Bool.not_eq_true] at on
  have before := h.past.goesOn on.1
  by_cases live : s.past.Live
  · obtain ⟨passed, stop, pass⟩ := (h.same_or_ends (refuses live)).resolve_right on.2.1
    simp only [Case.stop, unanswered, pings, h.live, live, h.now, passed, stop, before, if_true,
      and_true]
    exact Option.map_congr fun f mem => by simpa using pass f mem
  · simp [Case.stop, unanswered, h.live, live, before]

theorem lasts (refuses : s.RefusesInvalid) : m.Lasts ↔ s.Lasts := by
  have := h.goesOn fun _ => refuses
  simp only [Lasts, h.ended]; grind

theorem caused : s.caused ⊆ m.caused := by
  have before := h.past.caused
  have pings := (payloads_prefix .ping h.passed).subset
  simp only [Case.caused, h.live, Case.pings, h.now]
  split <;> grind

theorem readClose (read : m.HasReadClose) : s.stop = some true := by
  rcases read with before | ⟨live, sure⟩
  · simp [Case.stop, History.Live, h.past.readClose before]
  · obtain ⟨f, sure⟩ := Option.isSome_iff_exists.mp (h.now ▸ sure)
    have ⟨stop, pass, _⟩ := Turn.stop_of_sureClose (h.sureClose sure)
    simp [Case.stop, h.live.mp live, stop, pass]

theorem history (lawful : s.Lawful) : s.history.Laxer m.history where
  calls := h.calls
  sent := h.sent
  closing := decide_eq_decide.mpr h.isClosing
  sender := h.sender
  ended := decide_eq_decide.mpr h.ended
  goesOn on := h.goesOn (fun live => (Eq.mp (if_pos live) lawful.1).2.2.2.1) (of_decide_eq_false on)
  caused := h.caused
  readClose read := h.readClose (of_decide_eq_true read)

end Case.Laxer

end Wsfuzz.Library
