import Wsfuzz.Thm.Binding.Delivering
import Wsfuzz.Thm.Binding.Start
import Wsfuzz.Thm.Receiving.Samples

/-!
What `Allowed` binds an implementation to, over a whole run. Each theorem holds at both levels and
under every profile, except as its hypotheses say.
-/

namespace Wsfuzz.Library

variable {level : Level} {p : Profile} {script : Script} {trace : Trace} {frames : List Frame}

/-! ## What is delivered -/

/-- F-02, F-05, F-06, M-08, S-04, X-04. It delivers only the messages of valid frames with which
the stream starts, before any Close: each whole, once and in order. None is skipped unless the
application asks to close. The frames are valid for the script's own limit too, except where that
may bind each frame alone: while closing, at the MUST level, or by the profile. -/
theorem allowed_delivers_only_valid (allowed : Allowed level p script trace)
    (noEcho : p.echoes = false) (validates : p.validatesUtf8)
    (bound : level = .strict ∨ script.BindsReceiver) :
    ∃ frames limit, encodeAll frames <+: script.bytes ∧
      ValidFrames { script.start with limit } frames ∧ NoClose frames ∧
      (delivered trace).Sublist (messages (script.start.events frames)) ∧
      (¬ script.Closes → delivered trace <+: messages (script.start.events frames)) ∧
      (¬ script.Closes ∧ level = .strict ∧ p.limitPerFrame = false → limit = script.limit) := by
  let exact := ¬ script.Closes ∧ level = .strict ∧ p.limitPerFrame = false
  obtain ⟨-, all, starts, wf, pass, among⟩ := (allowed_iff.mp allowed).delivers
    (p := if exact then p else p.anyLimit) (closes := script.Closes) (bound.imp_right (⟨rfl, ·⟩))
    ⟨noEcho, if h : exact then .inr ⟨if_pos h, h.2.1, h.1⟩ else .inl (if_neg h), fun never =>
      ⟨rfl, fun _ mem call asks close => never ⟨call, Script.mem_calls mem asks, close⟩⟩⟩
  obtain ⟨frames, ⟨back, rfl⟩, same, sound⟩ :=
    sound_up_to_last_message (by split <;> exact validates) wf pass
  have noClose : NoClose frames := fun f mem => by
    obtain ⟨g, mem, rfl, -⟩ := exists_placed (List.mem_append_left back mem)
    exact (pass g mem).2
  obtain ⟨limit, within, own⟩ : ∃ limit, (∀ f ∈ place script.start frames, f.Within limit) ∧
      (exact → limit = script.limit) := by
    by_cases h : exact
    · exact ⟨_, fun f mem => (sound f mem).2 (by rw [if_pos h, h.2.2]), fun _ => rfl⟩
    · exact (exists_within _).imp fun _ within => ⟨within, h.elim⟩
  rw [← same] at among
  exact ⟨frames, limit, .trans (by simp) starts, validFrames_of_sound (sound · · |>.1) within
    fun f mem close => absurd close (noClose f mem), noClose, among.1, among.2, own⟩

/-- F-01, F-02, M-01, M-04. No message that is owed is lost, whatever follows it in the stream. -/
theorem allowed_loses_none (allowed : Allowed level p script trace) (noEcho : p.echoes = false)
    (quiet : Undisturbed level script trace) (owed : Owed level p script frames)
    (noClose : NoClose frames) : messages (script.start.events frames) <+: delivered trace :=
  owed.starts.elim fun _ eq => (allowed_iff.mp allowed).losesNone (by cases level <;> exact noEcho)
    (quiet.calm (whole := False) False.elim) frames eq.symm owed.valid.wellFormed
    (owed.allSure noClose)

/-! ## What is answered

A control frame may wait for an unfinished outgoing message, so each call here is a whole one. -/

/-- C-04, C-05 (5.5.2, 5.5.3). The latest Ping of a valid stream gets a Pong with its payload. -/
theorem allowed_answers_ping (allowed : Allowed level p script trace) (answers : p.answersPings)
    (quiet : Undisturbed level script trace) (whole : ∀ call ∈ script.calls, call.fin)
    (owed : Owed level p script frames) (noClose : NoClose frames)
    (all : script.bytes = encodeAll frames) :
    ∀ ping ∈ (frames.filter (·.opcode = .ping)).getLast?,
      ∃ pong ∈ framesSent trace, pong.opcode = .pong ∧ pong.payload = ping.payload := by
  intro ping latest
  simpa [bodies, and_assoc] using (allowed_iff.mp allowed).answersPing
    (by cases level <;> exact answers) (quiet.calm fun _ => whole) frames all owed.valid.wellFormed
    (owed.allSure noClose) ping.payload (List.getLast?_map ▸ Option.mem_map_of_mem _ latest)

/-- S-05 (5.5.1). A valid Close after valid frames is answered with a Close. -/
theorem allowed_answers_close {close : Frame} (allowed : Allowed level p script trace)
    (answers : p.answersClose) (quiet : Undisturbed level script trace)
    (whole : ∀ call ∈ script.calls, call.fin) (owed : Owed level p script (frames ++ [close]))
    (noClose : NoClose frames) (isClose : close.opcode = .close) :
    ∃ f ∈ framesSent trace, f.opcode = .close :=
  owed.starts.elim fun _ eq => (allowed_iff.mp allowed).answersClose
    (by cases level <;> exact answers) isClose (quiet.calm fun _ => whole) frames eq.symm
    owed.valid.wellFormed noClose owed.mustPass

/-! ## What is sent -/

/-- X-06, M-03, M-06 (5). All that is written is whole frames. They are valid for a peer with a
large enough limit, unless a Close has a code from 5000 up, on which the RFC is silent. -/
theorem allowed_sends_valid_frames (allowed : Allowed level p script trace) :
    written trace.flatten = encodeAll (framesSent trace) ∧
      ((∀ f ∈ framesSent trace, f.opcode = .close → closeCode f.payload < 5000) →
        ∃ limit, ValidFrames { role := script.role.peer, limit } (framesSent trace)) :=
  ⟨allowed.wellSent.1, fun codes => (exists_within _).imp fun _ within =>
    validFrames_of_sound allowed.wellSent.2.sound within codes⟩

/-- S-03, X-05 (5.5.1). No data frame follows its Close, and at the strict level no other Close. -/
theorem allowed_no_data_after_close (allowed : Allowed level p script trace) :
    (framesSent trace).Pairwise fun f later => f.opcode = .close →
      later.opcode.isControl ∧ (level = .strict → later.opcode ≠ .close) := by
  rw [← frames_place (ctx := outgoingStart script.role) (frames := framesSent trace)]
  exact List.pairwise_map.mpr allowed.wellSent.2.order

/-- X-01 (5.3). A client masks every frame, and no four frames in a row have one key. -/
theorem allowed_uses_fresh_keys (allowed : Allowed level p script trace) (chooses : p.choosesKeys)
    (client : script.role = .client) : (∀ f ∈ framesSent trace, f.key ≠ none) ∧
      ∀ key, ¬ List.replicate 4 key <:+: (framesSent trace).filterMap (·.key) := by
  refine ⟨fun f mem unmasked => ?_, fun key row => ?_⟩
  · obtain ⟨g, placed, rfl, role⟩ := exists_placed (ctx := outgoingStart script.role) mem
    exact (Placed.not_malformed.mp (allowed.wellSent.2.sound g placed).2.1).1 .unmaskedToServer
      (by decide) ⟨by rw [role, client]; rfl, unmasked⟩
  · rw [← frames_place (ctx := outgoingStart script.role) (frames := framesSent trace),
      List.filterMap_map] at row
    cases (allowed.wellSent.2.fresh chooses).symm.trans (hasFourInARow_iff.mpr ⟨key, row⟩)

/-! ## Runs that meet the hypotheses -/

open Sample

/-- A fragmented text with a Ping inside it, and then `more`, cut inside the first frame. -/
private def steps (more : List Frame) : List Step :=
  [.read ((encodeAll (euro ++ more)).take 3), .read ((encodeAll (euro ++ more)).drop 3)]

private theorem meets (more : List Frame) (level : Level)
    (h : let script := server.script (steps more); let trace := model.trace server (steps more)
      Allowed level {} script trace ∧ .refused ∉ trace.flatten ∧
      ValidFrames script.start (euro ++ more) ∧
      (∀ f ∈ euro ++ more, f.opcode = .close → ¬ DisputedCode (closeCode f.payload)) ∧
      ∀ f ∈ place script.start (euro ++ more), f.ctx.size + f.frame.length < script.limit := by
      decide +kernel) :
    let script := server.script (steps more); let trace := model.trace server (steps more)
    Allowed level {} script trace ∧ Undisturbed level script trace ∧
      Owed level {} script (euro ++ more) :=
  ⟨h.1, ⟨by simp [Config.script, steps], fun ⟨_, mem, _⟩ => List.not_mem_nil mem,
      fun _ => ⟨rfl, h.2.1⟩⟩,
    by simp [Script.bytes, Config.script, steps, Step.bytes, -encodeAll_append], h.2.2.1, h.2.2.2.1,
    .inr h.2.2.2.2⟩

example : True :=
  have ⟨allowed, quiet, owed⟩ := meets [] .must
  have _ := allowed_delivers_only_valid allowed rfl rfl (.inr ⟨euro, by decide +kernel⟩)
  have _ := allowed_loses_none allowed rfl quiet owed (by decide)
  have _ := allowed_answers_ping allowed rfl quiet (by decide) owed (by decide) (by decide +kernel)
  trivial

example : True :=
  have ⟨allowed, quiet, owed⟩ := meets [masked true .close []] .strict
  have _ := allowed_answers_close allowed rfl quiet (by decide) owed (by decide) rfl
  trivial

end Wsfuzz.Library
