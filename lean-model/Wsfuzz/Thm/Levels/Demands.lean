import Wsfuzz.Thm.Levels.Turn

/-! Each demand of the MUST level follows from those of the strict level. -/

namespace Wsfuzz.Library.Case.Laxer

variable {s m : Case} (h : s.Laxer m)
include h

theorem owed (refuses : s.RefusesInvalid) : m.owed <+: s.owed := by
  simp only [Case.owed, h.isClosing, h.endsNow, h.now]
  repeat' split
  · exact List.prefix_refl _
  · exact h.sure
  · rw [((h.same_or_ends refuses).resolve_right ‹_›).1]; exact List.prefix_refl _

theorem tells {α} [DecidableEq α] {of : List Placed → List α} {owed less gaps gaps' actual}
    [Decidable gaps] [Decidable gaps'] (tells : s.Tells of owed gaps actual)
    (mono : ∀ {xs ys}, xs <+: ys → of xs <+: of ys) (fewer : less <+: owed) (same : gaps' ↔ gaps) :
    m.Tells of less gaps' actual := by
  refine ⟨(mono fewer).trans tells.1, .inr ?_⟩
  have within := tells.2.resolve_left fun unbound => unbound.1 h.strict
  simp only [same, h.now]
  split <;> simp only [*, if_true, if_false] at within
  · exact within.trans (mono h.passed).sublist
  · exact within.trans (mono h.passed)

theorem refusesInvalid (refuses : s.RefusesInvalid) : m.RefusesInvalid := by
  simp only [RefusesInvalid, h.now, h.isClosing, h.endsNow, Turn.find_close] at refuses ⊢
  intro f stop invalid _
  by_cases closing : s.IsClosing
  · rw [h.profile_of_closing closing] at stop invalid ⊢
    exact refuses f stop invalid (.inl h.strict)
  obtain ⟨g, stop, invalid⟩ : ∃ g ∈ s.now.stop s.profile, ¬ g.MayPass s.profile :=
    h.same_or_refused.elim (fun same => ⟨f, same.2.1 ▸ stop, mt h.mayPass invalid⟩) (·.2)
  have ⟨ends, pings, pongs, close⟩ :=
    Eq.mp (if_neg closing) (refuses g stop invalid (.inl h.strict))
  rw [if_neg closing]
  exact ⟨ends, Nat.le_trans pings (payloads_prefix _ h.passed).length_le,
    Nat.le_trans pongs (payloads_prefix _ h.passed).length_le, close⟩

/-- What gives cause to end at the strict level does so at the MUST level. -/
theorem cause (cause : (s.now.stop s.profile).isSome ∨ s.now.refusable s.profile ≠ []) :
    (s.now.stop m.profile).isSome ∨ s.now.refusable m.profile ≠ [] := by
  refine Decidable.or_iff_not_imp_left.mpr fun stop clean => ?_
  replace stop : s.now.stop m.profile = none := by simpa using stop
  have passed := Turn.passed_of_no_stop stop
  have sure : ∀ f ∈ s.now.arrived ++ s.now.begun.toList, f.MustPass s.profile := fun f mem =>
    h.mustPass <| by
      simpa using List.filter_eq_nil_iff.mp clean f (by simpa [Turn.last, stop, passed] using mem)
  obtain ⟨all, none⟩ := Turn.passed_eq (t := s.now) (p := s.profile) (List.append_nil _).symm
    (fun f mem => ⟨(sure f (List.mem_append_left _ mem)).mayPass,
      (Turn.allPass_passed f (passed ▸ mem)).2⟩) (by simp)
  refine cause.elim (by simp [none]) fun some => some (List.filter_eq_nil_iff.mpr fun f mem => ?_)
  simpa using sure f (by simpa [Turn.last, none, all] using mem)

theorem whileLive (lawful : s.WhileLive) : m.WhileLive := by
  obtain ⟨messages, pings, -, refuses, cause, -, pong, close, report, -, -, sends, -, closes⟩ :=
    lawful
  have strict : s.Strict := h.strict
  have lax : ¬ m.Strict := by simp [Strict, h.must]
  refine ⟨?_, fun due _ => ?_, lax.elim, h.refusesInvalid refuses, fun ends => ?_, lax.elim,
    fun answers lasts idle _ => ?_, fun answers sure => ?_, fun reports f sure => ?_, lax.elim,
    lax.elim, ?_, lax.elim, ?_⟩
  · simp only [DeliversMessages, delivered_profile, echoes_profile, h.declared, h.now,
      h.lasts refuses] at messages ⊢
    exact h.tells messages messages_prefix (by split <;> simp [h.owed refuses]) h.isClosing
  · have open_ := mt h.isClosing.mpr (due.resolve_left lax).2
    rw [h.now]
    refine h.tells (pings (.inl strict) fun skip => open_ skip.1) (payloads_prefix _) ?_ ?_
    · simp only [reportsPings_profile, h.declared]; split <;> simp [h.owed refuses]
    · simp [h.isClosing, h.declared]
  · rw [h.isClosing, h.now]
    refine (cause (h.endsNow.mp ends)).imp_right (.imp_right fun cause => ?_)
    rw [← or_assoc] at cause ⊢
    exact .inl (h.cause (cause.resolve_right fun lax => lax.1 strict))
  · replace lasts := (h.lasts refuses).mp lasts
    rw [(h.goesOn (fun _ => refuses) lasts.1).2]
    exact pong (by simpa [h.declared] using answers) lasts (h.sender.symm.trans idle) (.inl strict)
  · obtain ⟨f, sure⟩ := Option.isSome_iff_exists.mp (h.now ▸ sure)
    rw [h.isClosing, Idle, h.sender, h.now]
    exact close (by simpa [h.declared] using answers) (by simp [h.sureClose sure])
  · have := report (by simpa [h.declared] using reports) f (h.sureClose (h.now ▸ sure))
    rw [if_pos strict] at this
    rw [if_neg lax, h.isClosing, h.now]
    exact .inr (this.imp (·.1) fun ⟨_, mem, _⟩ => .inl (Option.isSome_of_mem mem))
  · simpa only [SendsMessages, echoes_profile, h.declared, h.past.closing, h.sender, h.sent,
      h.calls, h.role] using sends
  · simpa only [SendsClose, Idle, h.past.closing, h.sender, h.now] using closes

theorem staysSilent (silent : s.StaysSilent) : m.StaysSilent := by
  obtain ⟨none, rest⟩ := silent.resolve_left fun lax => lax.1 h.strict
  refine .inr ⟨by simpa [h.now, h.declared] using none, rest.imp ?_ ?_⟩
  · exact fun ⟨on, stop⟩ => ⟨h.past.ended.trans on, (h.past.goesOn on).1.trans stop⟩
  · rw [h.now]
    exact fun ⟨pings, pongs, caused⟩ => ⟨pings, pongs, fun read f mem pong uncaused =>
      caused read f mem pong (mt (h.caused ·) uncaused)⟩

theorem lawful (lawful : s.Lawful) : m.Lawful := by
  obtain ⟨follows, valid, keys, close, -, progress⟩ := lawful
  have strict : s.Strict := h.strict
  have lax : ¬ m.Strict := by simp [Strict, h.must]
  refine ⟨?_, ?_, ?_, fun f mem => ?_, lax.elim, h.now ▸ progress.1, lax.elim⟩
  · simp only [h.live]
    split <;> simp only [*, if_true, if_false] at follows
    · exact h.whileLive follows
    · exact h.staysSilent follows
  · simpa only [SendsValidFrames, h.now] using valid
  · simpa only [UsesFreshKeys, choosesKeys_profile, h.declared, h.sent] using keys
  · have := close f (by simpa only [afterOwnClose, h.now, h.past.sent] using mem)
    rw [if_pos strict] at this
    rw [if_neg lax]
    refine ⟨this.1, ?_⟩
    split
    · exact lax
    · exact fun read uncaused =>
        Eq.mp (if_neg ‹_›) this.2 (h.readClose read.2) (mt (h.caused ·) uncaused)

end Wsfuzz.Library.Case.Laxer
