import Wsfuzz.Spec.Library.Whole
import Wsfuzz.Thm.Library.Frames
import Wsfuzz.Thm.Library.Judge

/-! What the demands on each turn's frames add up to over a run. -/

namespace Wsfuzz.Library

variable {level : Level} {p : Profile} {script : Script} {trace : Trace} {c : Case} {j next : Judge}
  {later : List Step} {arrived sent : List Frame}

theorem Judge.Reads.framesSent (reads : j.Reads later c arrived sent next) :
    framesSent (c.now.acts :: trace) = sent ++ framesSent trace := by
  simp [Library.framesSent, reads.output]

structure WellSent (level : Level) (p : Profile) (sent : List Placed) : Prop where
  sound : ∀ f ∈ sent, Sound f
  order : sent.Pairwise fun f g =>
    f.IsClose → g.frame.opcode.isControl ∧ (level = .strict → ¬ g.IsClose)
  fresh : p.choosesKeys → hasFourInARow (keysOf sent) = false

private theorem pairwise_sent {P : Placed → Prop} (now : ∀ f ∈ c.afterOwnClose, P f)
    (before : c.past.sent.Pairwise fun f g => f.IsClose → P g) :
    c.sent.Pairwise fun f g => f.IsClose → P g := by
  unfold Case.afterOwnClose at now
  split at now
  · exact List.pairwise_append.mpr ⟨before,
      List.pairwise_of_forall_mem_list fun _ _ g mem _ => now g mem, fun _ _ g mem _ => now g mem⟩
  next first =>
  refine List.pairwise_append.mpr ⟨before, ?_, fun f mem _ _ close => (first ⟨f, mem, close⟩).elim⟩
  generalize c.now.sent = frames at now
  induction frames with
  | nil => exact .nil
  | cons f frames ih =>
    by_cases close : f.IsClose
    · replace now : ∀ g ∈ frames, P g := by simpa [close] using now
      exact .cons (fun g mem _ => now g mem)
        (List.pairwise_of_forall_mem_list fun _ _ g mem _ => now g mem)
    · exact .cons (fun _ _ => close.elim) (ih (by simpa [close] using now))

private theorem Judge.Accepts.wellSent {steps} (accepts : j.Accepts steps trace) :
    WellSent j.level j.profile j.past.sent → written trace.flatten = encodeAll (framesSent trace) ∧
      WellSent j.level j.profile (j.past.sent ++ place j.outgoing (framesSent trace)) := by
  induction accepts using Accepts.induction with
  | nil => exact fun before => ⟨rfl, by simpa [framesSent]⟩
  | @cons j c _ sent next _ trace _ _ reads lawful ih => ?_
  intro before
  obtain ⟨-, ⟨whole, valid⟩, fresh, order, -⟩ := lawful
  have cut := splits (written c.now.acts)
  rw [reads.output, whole] at cut
  rw [reads.nextLevel, reads.nextProfile, reads.nextPast, reads.outgoing] at ih
  rw [← reads.past] at before ⊢
  have ⟨bytes, all⟩ := ih {
    sound := List.forall_mem_append.mpr ⟨before.sound, fun f mem =>
      ⟨cut.wellFormed _ (mem_of_mem_place (reads.placesSent ▸ mem)), valid f mem⟩⟩
    order := pairwise_sent (before := before.order) fun f mem => ⟨(order f mem).1,
      fun strict close => Eq.mp (if_pos close) (order f mem).2 (reads.level.trans strict)⟩
    fresh := fun chooses => fresh (by simpa [reads.declared]) }
  rw [reads.framesSent]
  exact ⟨by simpa [bytes] using cut.eq,
    by simpa [Case.history, Case.sent, reads.placesSent] using all⟩

theorem Allowed.wellSent (allowed : Allowed level p script trace) :
    written trace.flatten = encodeAll (framesSent trace) ∧
      WellSent level p (place (outgoingStart script.role) (framesSent trace)) :=
  (allowed_iff.mp allowed).wellSent ⟨List.forall_mem_nil _, .nil, fun _ => rfl⟩

theorem exists_placed {ctx frames f} (mem : f ∈ frames) :
    ∃ g ∈ place ctx frames, g.frame = f ∧ g.ctx.role = ctx.role := by
  obtain ⟨front, back, rfl⟩ := List.append_of_mem mem
  exact ⟨{ ctx := ctx.afterAll front, frame := f }, by simp, rfl, role_afterAll⟩

end Wsfuzz.Library
