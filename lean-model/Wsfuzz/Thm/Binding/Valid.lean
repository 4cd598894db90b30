import Wsfuzz.Thm.Library.Frames
import Wsfuzz.Thm.Sending.Calls

/-! From frames that the judge lets pass to valid frames, and back. -/

namespace Wsfuzz.Library

variable {p : Profile} {ctx : Context} {f : Frame} {frames : List Frame} {limit : Nat}

/-- Its message up to here is within the limit. -/
def Placed.Within (f : Placed) (limit : Nat) : Prop :=
  f.frame.opcode.isControl = false → f.ctx.size + f.frame.length ≤ limit

theorem exists_within (frames : List Placed) : ∃ limit, ∀ f ∈ frames, f.Within limit := by
  induction frames with
  | nil => exact ⟨0, by simp⟩
  | cons f frames ih =>
    obtain ⟨limit, ih⟩ := ih
    exact ⟨limit + (f.ctx.size + f.frame.length), List.forall_mem_cons.mpr
      ⟨fun _ => Nat.le_add_left .., fun g mem data => Nat.le_add_right_of_le (ih g mem data)⟩⟩

theorem validFrames_of_sound (sound : ∀ f ∈ place ctx frames, Sound f)
    (within : ∀ f ∈ place ctx frames, f.Within limit)
    (codes : ∀ f ∈ frames, f.opcode = .close → closeCode f.payload < 5000) :
    ValidFrames { ctx with limit } frames := by
  induction frames generalizing ctx with
  | nil => trivial
  | cons f frames ih =>
    simp only [place_cons, List.forall_mem_cons] at sound within codes
    have after : Context.after { ctx with limit } f = { ctx.after f with limit } := by
      unfold Context.after; split <;> rfl
    obtain ⟨wf, formed, text⟩ := sound.1
    have ⟨header, code⟩ := Placed.not_malformed.mp formed
    replace text := goodText_iff.mp (Decidable.not_not.mp text)
    refine ⟨Frame.valid_iff.mpr ⟨fun rule => ?_, wf.2, ⟨fun close two => ?_, text.1⟩, text.2⟩,
      after ▸ ih sound.2 within.2 codes.2⟩
    · by_cases size : rule = .overLimit
      · exact size ▸ fun ⟨data, over⟩ => Nat.not_le.mpr over (within.1 data)
      · have := header rule size
        cases rule <;> first | exact this | contradiction
    · have := code close two
      have := codes.1 close
      rw [← closeCode_eq two]
      simp only [ValidCloseCode, DisputedCode] at *; omega

/-- A frame that is not malformed is a whole control frame, or extends the message in progress. -/
private theorem control_or_joins (formed : ¬ Placed.Malformed { ctx, frame := f }) :
    f.opcode.isControl ∧ f.fin ∨ ∃ message, ctx.join f.opcode f.payload = some message ∧
      message.data.length = ctx.size + f.payload.length ∧
      ∀ old ∈ ctx.pending, message = ⟨old.kind, old.data ++ f.payload⟩ := by
  have header := (Placed.not_malformed.mp formed).1
  have whole := header .fragmentedControl (by decide)
  have stray := header .strayContinuation (by decide)
  have interleaved := header .interleavedMessage (by decide)
  have defined := Opcode.defined (op := f.opcode) (header .reservedOpcode (by decide))
  clear header formed
  rcases defined with op | op | op | op | op | op <;> cases pending : ctx.pending <;>
    simp_all [Header.Breaks, Context.join, Context.size]

/-- A message, or the start of one, that could still be delivered. -/
private def Hopeful (p : Profile) (limit : Nat) (message : Message) : Prop :=
  (message.kind = .text → Utf8.Viable message.data) ∧
    (p.limitPerFrame = false → message.data.length ≤ limit)

private theorem messages_cons : messages (ctx.events (f :: frames)) =
    messages (f.event ctx).toList ++ messages ((ctx.after f).events frames) := List.filterMap_append

/-- Bad text and a passed limit may be noticed late, but then no message follows. So up to the last
message the frames are sound. -/
theorem sound_up_to_last_message (validates : p.validatesUtf8) (wf : ∀ f ∈ frames, f.WellFormed)
    (pass : AllPass p (place ctx frames)) : ∃ front, front <+: frames ∧
      messages (ctx.events front) = messages (ctx.events frames) ∧
      ∀ f ∈ place ctx front, Sound f ∧ (p.limitPerFrame = false → f.Within ctx.limit) := by
  suffices (messages (ctx.events frames) ≠ [] → ∀ old ∈ ctx.pending, Hopeful p ctx.limit old) ∧ _
    from this.2
  induction frames generalizing ctx with
  | nil => exact ⟨absurd rfl, [], List.nil_prefix, rfl, by simp⟩
  | cons f frames ih =>
    by_cases nothing : messages (ctx.events (f :: frames)) = []
    · exact ⟨absurd nothing, [], List.nil_prefix, nothing.symm, by simp⟩
    rw [List.forall_mem_cons] at wf
    obtain ⟨⟨⟨formed, ends⟩, -⟩, pass⟩ := List.forall_mem_cons.mp pass
    obtain ⟨hopeful, front, starts, same, sound⟩ := ih wf.2 pass
    rw [Context.limit_after] at hopeful sound
    suffices here : (∀ old ∈ ctx.pending, Hopeful p ctx.limit old) ∧
        ¬ Placed.HasBadText { ctx, frame := f } ∧
        (p.limitPerFrame = false → Placed.Within { ctx, frame := f } ctx.limit) from
      ⟨fun _ => here.1, f :: front, by simpa, by simp only [messages_cons, same],
        List.forall_mem_cons.mpr ⟨⟨⟨wf.1, formed, here.2.1⟩, here.2.2⟩, sound⟩⟩
    rw [messages_cons] at nothing
    rcases control_or_joins formed with ⟨control, fin⟩ | ⟨message, joins, size, extended⟩
    · rw [messages_control control] at nothing
      exact ⟨by simpa only [after_control control] using hopeful nothing, (ends fin).1 validates,
        fun _ data => by simp [control] at data⟩
    have ⟨data, after, tells⟩ := fragment_effect joins
    simp only [Placed.HasBadText, Placed.Within, Decidable.not_not, Context.text_of_join joins,
      ← wf.1.2, ← size] at ends ⊢
    have now : Hopeful p ctx.limit message := by
      cases fin : f.fin <;> simp only [fin] at after tells
      · exact hopeful (by rwa [tells] at nothing) _ after
      · exact ⟨fun text => by simpa [text] using (goodText_iff.mp ((ends fin).1 validates)).1,
          fun sums => by simpa [sums, size] using (ends fin).2 data⟩
    refine ⟨fun old pending => ?_, ?_, fun sums _ => now.2 sums⟩
    · cases extended old pending
      exact ⟨fun text => (now.1 text).of_append,
        fun sums => by have := now.2 sums; simp at this; omega⟩
    · cases fin : f.fin
      · split <;> simp [now.1, *]
      · exact fin ▸ (ends fin).1 validates

/-- Valid frames must pass, unless the limit or a disputed code gives a reason. -/
theorem mustPass_of_valid (sound : ctx.Sound) (size : ctx.size ≤ ctx.limit)
    (valid : ValidFrames ctx frames)
    (agreed : ∀ f ∈ frames, f.opcode = .close → ¬ DisputedCode (closeCode f.payload))
    (room : p.limitBindsControl = false ∧ p.limitExclusive = false ∨
      ∀ f ∈ place ctx frames, f.ctx.size + f.frame.length < ctx.limit) :
    ∀ f ∈ place ctx frames, f.MustPass p := by
  induction frames generalizing ctx with
  | nil => simp
  | cons f frames ih =>
    simp only [place_cons, List.forall_mem_cons] at agreed room ⊢
    have fits (data : f.opcode.isControl = false) : ctx.size + f.length ≤ ctx.limit :=
      Nat.not_lt.mp fun over => valid.1.header .overLimit ⟨data, over⟩
    refine ⟨⟨rfl, valid.1.sound.1, valid.1.sound.2,
      not_not_intro (goodText_false.mpr (sound.admits_nil _).text), ?_, not_and.mpr agreed.1⟩,
      ih (sound.after valid.1) ?_ valid.2 agreed.2 (by simpa using room.imp_right (·.2))⟩
    · have := p.limitExclusive.toNat_le
      simp only [Placed.ReachesLimit]
      rcases room with ⟨control, exact⟩ | ⟨room, -⟩
      · cases data : f.opcode.isControl <;> simp [control, exact, size, fits, data]
      · split <;> omega
    · cases data : f.opcode.isControl
      · simpa using Nat.le_trans (ctx.size_after_le f) (valid.1.length ▸ fits data)
      · rwa [after_control data]

end Wsfuzz.Library
