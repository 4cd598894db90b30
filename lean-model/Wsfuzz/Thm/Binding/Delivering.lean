import Wsfuzz.Spec.Library.Whole
import Wsfuzz.Thm.Binding.Stream
import Wsfuzz.Thm.Library.Frames

/-! Over a whole run, what is delivered comes from frames that may pass. -/

namespace Wsfuzz.Library

variable {c : Case} {j next : Judge} {later steps : List Step} {arrived sent : List Frame}
  {trace : Trace} {p : Profile} {closes : Prop}

/-- The level says how the rest of the stream is read. -/
def Judge.Bound (j : Judge) (steps : List Step) : Prop :=
  j.level = .strict ∨ j.past.unbound = false ∧ ∃ frames, j.stream steps = encodeAll frames ∧
    (∀ f ∈ frames, f.WellFormed) ∧ ∀ f ∈ place j.incoming frames, ¬ f.IsClose ∧ ¬ f.BindsOnlySender

private theorem Judge.Bound.step (bound : j.Bound (c.now.step :: later))
    (reads : j.Reads later c arrived sent next) :
    (c.Strict ∨ c.past.unbound = false ∧ ¬ c.now.Unbinds c.profile) ∧ next.Bound later := by
  obtain strict | ⟨before, frames, eq, wf, plain⟩ := bound
  · exact ⟨.inl (reads.level.trans strict), .inl (reads.nextLevel.trans strict)⟩
  obtain ⟨more, rfl, others, begun⟩ := reads.within eq wf
  rw [place_append, ← reads.placesArrived, ← reads.incoming, List.forall_mem_append] at plain
  rw [← reads.past] at before
  have binds : ¬ c.now.Unbinds c.profile := by
    rintro (⟨f, stop, pass⟩ | ⟨f, last, sender⟩)
    · exact (plain.1 f (Turn.stop_mem stop)).1 (Turn.stop_isClose stop pass)
    · obtain stop | ⟨-, last⟩ := Option.or_eq_some_iff.mp last
      · exact (plain.1 f (Turn.stop_mem stop)).2 sender
      · exact (plain.2 f (begun f last)).2 sender
  exact ⟨.inr ⟨before, binds⟩,
    .inr ⟨by simp [reads.nextPast, Case.history, Case.HasUnbound, before, binds],
    more, others, (List.forall_mem_append.mp wf).2, plain.2⟩⟩

/-- The application may ask to close only if `closes`, and `p` lets pass all that any turn does. -/
structure Judge.Covered (p : Profile) (closes : Prop) (j : Judge) (steps : List Step) : Prop where
  noEcho : j.profile.echoes = false
  profile : p = j.profile.anyLimit ∨ p = j.profile ∧ j.level = .strict ∧ ¬ closes
  staysOpen : ¬ closes → j.past.closing = false ∧
    ∀ step ∈ steps, ∀ call ∈ step.call?, call.opcode ≠ .close

private theorem Judge.Covered.step (h : j.Covered p closes (c.now.step :: later))
    (reads : j.Reads later c arrived sent next) : (¬ closes → ¬ c.IsClosing) ∧
      (∀ f : Placed, f.MayPass c.profile → f.MayPass p) ∧ next.Covered p closes later := by
  have isOpen (never : ¬ closes) : ¬ c.IsClosing := by
    rintro (before | ⟨call, taken, close⟩)
    · simp [reads.past, (h.staysOpen never).1] at before
    · exact (h.staysOpen never).2 _ (.head _) call (Case.takenCall_mem taken) close
  refine ⟨isOpen, fun f pass => ?_, reads.nextProfile ▸ h.noEcho,
    reads.nextProfile ▸ reads.nextLevel ▸ h.profile, fun never =>
      ⟨reads.nextPast ▸ decide_eq_false (isOpen never),
        fun step mem => (h.staysOpen never).2 step (.tail _ mem)⟩⟩
  obtain rfl | ⟨rfl, strict, never⟩ := h.profile
  · rcases c.profile_eq with eq | eq <;> rw [eq, reads.declared] at pass
    · exact pass.anyLimit
    · exact pass
  · simpa [Case.profile, reads.level, strict, isOpen never, reads.declared] using pass

/-- `actual` is some of `due`, in order, and unless `closes` it is the start of `due`. -/
def Among (closes : Prop) (actual due : List Message) : Prop :=
  actual.Sublist due ∧ (¬ closes → actual <+: due)

def Judge.Delivers (p : Profile) (closes : Prop) (j : Judge) (steps : List Step) (trace : Trace) :
    Prop :=
  (¬ j.past.Live → delivered trace = []) ∧ ∃ frames, encodeAll frames <+: j.stream steps ∧
    (∀ f ∈ frames, f.WellFormed) ∧ AllPass p (place j.incoming frames) ∧
    Among closes (delivered trace) (messages (j.incoming.events frames))

private theorem delivers_nothing (nothing : delivered trace = []) :
    j.Delivers p closes steps trace :=
  ⟨fun _ => nothing, [], List.nil_prefix, by simp, by simp [AllPass], by simp [nothing, Among]⟩

theorem Judge.Accepts.delivers (accepts : j.Accepts steps trace) :
    j.Bound steps → j.Covered p closes steps → j.Delivers p closes steps trace := by
  induction accepts using Accepts.induction with
  | nil => exact fun _ _ => delivers_nothing rfl
  | @cons j c arrived _ next steps trace _ _ reads lawful ih => ?_
  intro bound covered
  have ⟨binds, bound⟩ := bound.step reads
  have ⟨isOpen, wider, nextCovered⟩ := covered.step reads
  obtain ⟨silent, frames, starts, wf, pass, among⟩ := ih bound nextCovered
  rw [reads.nextPast, Case.live_history] at silent
  have noEcho : c.profile.echoes = false := by simp [reads.declared, covered.noEcho]
  have now : delivered (c.now.acts :: trace) = c.now.delivered c.profile ++ delivered trace := by
    rw [Turn.delivered, noEcho]; exact reportedMessages_append
  by_cases live : c.past.Live
  case neg =>
    have stays : c.StaysSilent := Eq.mp (if_neg live) lawful.1
    refine delivers_nothing ?_
    replace stays := stays.resolve_left fun ⟨lax, unbound, _⟩ => by simp [lax, unbound] at binds
    rw [now, stays.1, silent (mt (·.live) live)]; rfl
  have ⟨owed, within⟩ := (lawful.whileLive live).delivers
  replace within := within.resolve_left fun ⟨lax, unbinds, _⟩ => (binds.resolve_left lax).2 unbinds
  have here :
      Among closes (c.now.delivered c.profile) (messages (told (c.now.passed c.profile))) := by
    split at within
    · exact ⟨within, fun never => absurd ‹_› (isOpen never)⟩
    · exact ⟨within.sublist, fun _ => within⟩
  have passes : AllPass p (c.now.passed c.profile) := fun f mem =>
    (Turn.allPass_passed f mem).imp_left (wider f)
  refine ⟨absurd (reads.past ▸ live), ?_⟩
  rw [now, reads.stream]
  by_cases lasts : c.Lasts
  · have all := Turn.passed_of_no_stop (t := c.now) (p := c.profile)
      (by simpa [Case.stop, live] using lasts.2)
    rw [all, reads.placesArrived] at here passes
    rw [told_place] at here
    rw [reads.incoming] at pass among
    refine ⟨arrived ++ frames, by simpa, List.forall_mem_append.mpr ⟨reads.input.wellFormed, wf⟩,
      place_append ▸ List.forall_mem_append.mpr ⟨passes, pass⟩, ?_⟩
    rw [Context.events_append, messages, List.filterMap_append]
    refine ⟨here.1.append among.1, fun never => ?_⟩
    have goesOn : ¬ c.EndsNow := fun ends => lasts.1 (.inr (.inl ends))
    rw [if_neg (by simp [lasts]), Case.owed, if_neg (isOpen never), if_neg goesOn, all,
      reads.placesArrived] at owed
    rw [here.1.eq_of_length_le (by simpa using owed.length_le)]
    exact (List.prefix_append_right_inj _).mpr (among.2 never)
  · obtain ⟨front, back, rfl, placed⟩ :=
      prefix_place (reads.placesArrived ▸ c.now.passed_prefix (p := c.profile))
    rw [placed] at here passes
    exact ⟨front, by simp, (List.forall_mem_append.mp reads.input.wellFormed).1, passes,
      by simpa [silent lasts] using here⟩

end Wsfuzz.Library
