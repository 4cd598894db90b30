import Wsfuzz.Spec.Library.Free
import Wsfuzz.Thm.Library.Frames

/-! The free implementation takes only frames that may pass, and refuses none that must. -/

namespace Wsfuzz.Library.Free

variable {p : Profile} {ctx : Context} {f : Frame}

theorem tolerates_iff : Tolerates p ctx f ↔ Placed.MayPass p { ctx, frame := f } := by
  simp only [Placed.MayPass, Placed.not_malformed, Placed.HasBadText, Decidable.not_not]
  exact ⟨fun t => ⟨⟨t.header, t.code⟩, fun fin => ⟨by simpa [fin] using t.text fin, t.size fin⟩⟩,
    fun ⟨⟨header, code⟩, ends⟩ =>
      ⟨header, code, fun fin => by simpa [fin] using (ends fin).1, fun fin => (ends fin).2⟩⟩

private theorem malformed {rule} (broken : f.Breaks ctx rule)
    (other : rule ≠ .overLimit := by decide) : Placed.Malformed { ctx, frame := f } :=
  Decidable.by_contra fun sound => (Placed.not_malformed.mp sound).1 rule other broken

theorem Objects.fits {code} (objects : Objects p ctx f code) :
    ¬ Placed.MustPass p { ctx, frame := f } ∧ Placed.Fits p { ctx, frame := f } code := by
  have size (reaches : Placed.ReachesLimit p { ctx, frame := f }) :
      ¬ Placed.MustPass p { ctx, frame := f } ∧ Placed.Fits p { ctx, frame := f } 1009 := by
    simp [Placed.MustPass, Placed.Fits, reaches, reaches.anyLimit]
  induction objects with
  | @header rule broken =>
    by_cases over : rule = .overLimit
    · subst over
      exact size (by have := broken.2; simp [Placed.ReachesLimit, broken.1]; omega)
    have code : rule.code = 1002 := by cases rule <;> first | rfl | contradiction
    simp [Placed.MustPass, Placed.Fits, code, malformed broken over]
  | code close two odd =>
    refine ⟨fun ⟨_, sound, _, _, _, agreed⟩ => ?_, by simp [Placed.Fits, Placed.IsClose, close]⟩
    have undisputed : ¬ DisputedCode (closeCode f.payload) := fun h => agreed ⟨close, h⟩
    exact odd.resolve_right undisputed
      (((Placed.not_malformed.mp sound).2 close two).resolve_right undisputed)
  | text bad | cutCharacter _ bad =>
    have : Placed.HasBadText { ctx, frame := f } := by simp [Placed.HasBadText, goodText_iff, *]
    simp [Placed.MustPass, Placed.Fits, this]
  | earlierText bad => simp [Placed.MustPass, Placed.Fits, Placed.FollowsBadText, bad]
  | size over => exact size (by simp only [Placed.ReachesLimit]; clear size; grind)
  | vague _ other ih => exact ⟨ih.1, by rcases other with rfl | rfl <;> simp [Placed.Fits]⟩
  | badClose _ close ih => exact ⟨ih.1, by simp [Placed.Fits, Placed.IsClose, close]⟩
  | unsupported broken =>
    simp [Placed.MustPass, Placed.Fits, malformed broken, show f.opcode.isReserved from broken]
  | shortClose broken =>
    simp [Placed.MustPass, Placed.Fits, Placed.BreaksAny, malformed broken, broken]
  | tooLong broken =>
    rcases broken with broken | broken <;>
      simp [Placed.MustPass, Placed.Fits, Placed.BreaksAny, malformed broken, broken]

theorem Tolerates.short (t : Tolerates p ctx f) (wf : f.WellFormed) (control : f.opcode.isControl) :
    f.payload.length ≤ 125 := by
  have short : ¬ (_ ∧ 125 < f.lengthCode) := t.header .longControl (by decide)
  rw [wf.2]
  unfold Header.lengthCode at short
  split at short <;> simp [control] at short
  exact short

end Wsfuzz.Library.Free
