import Wsfuzz.Thm.Receiving.Scan

/-! The outcome relation is total, and the receiver computes it. -/

namespace Wsfuzz

open Receiver

variable {cfg : Config} {ctx : Context} {bytes : List UInt8}

theorem Outcome.exists (sound : ctx.Sound) (bytes) : ∃ events, Outcome ctx bytes events := by
  induction hn : bytes.length using Nat.strongRecOn generalizing ctx bytes with | ind n ih =>
  rcases exists_decisive sound bytes with ⟨front, ⟨rest, rfl⟩, d⟩ | ⟨more, ne, d⟩
  · have shorter := List.length_pos_iff.mpr d.ne_nil
    rcases d with ⟨f, v, rfl⟩ | ⟨rule, fault⟩
    · by_cases close : f.opcode = .close
      · exact ⟨_, .closed v close⟩
      · obtain ⟨events, outcome⟩ :=
          ih rest.length (by simp [← hn, shorter]) (sound.after v) rest rfl
        exact ⟨_, .frame v close outcome⟩
    · exact ⟨_, .failed fault⟩
  · exact ⟨_, .waiting ne d⟩

theorem Outcome.scan_eq {events} (outcome : Outcome ctx bytes events) (suits : ctx.Suits cfg) :
    scan cfg (some ctx.receiver) bytes = events := by
  induction outcome with
  | frame v other _ ih =>
    rw [scan_append, scan_frame suits v, survivor_frame suits v, if_neg other, ih (suits.after v)]
  | closed v close => simp [scan_append, scan_frame suits v, survivor_frame suits v, close]
  | failed fault => exact scan_fault suits fault _
  | waiting ne d =>
    obtain ⟨_, takes⟩ := d.takes suits
    obtain ⟨_, quiet⟩ := takes.of_append ne
    exact quiet.scan

theorem ValidStream.cons {f : Frame} (v : f.Valid ctx) :
    ValidStream (ctx.after f) bytes → ValidStream ctx (f.encode ++ bytes) :=
  fun ⟨frames, rest, eq, valid, ends⟩ => ⟨f :: frames, rest, by simp [eq], ⟨v, valid⟩,
    ends.imp_right fun ⟨g, mem, close⟩ => ⟨g, .tail _ mem, close⟩⟩

theorem ValidStream.never_fails (v : ValidStream ctx bytes) (suits : ctx.Suits cfg) (code rule) :
    .fail code rule ∉ scan cfg (some ctx.receiver) bytes := by
  obtain ⟨frames, rest, rfl, v, ends⟩ := v
  induction frames generalizing ctx with
  | nil => simp_all
  | cons f frames ih =>
    rw [encodeAll_cons, List.append_assoc, scan_append, scan_frame suits v.1,
      survivor_frame suits v.1]
    split
    · simp [Frame.event_ne_fail]
    · simpa [Frame.event_ne_fail] using ih (suits.after v.1) v.2 (by simpa [*] using ends)

/-- Bytes that start no valid stream have a first invalid frame. -/
theorem exists_firstInvalid (invalid : ¬ ∃ stream, ValidStream ctx stream ∧ bytes <+: stream) :
    ∃ frames f, FirstInvalid ctx bytes frames f := by
  induction hn : bytes.length using Nat.strongRecOn generalizing ctx bytes with | ind n ih =>
  obtain ⟨f, wf, overlap⟩ := exists_frame bytes
  by_cases v : f.Valid ctx
  case neg => exact ⟨[], f, ⟨trivial, noClose_nil⟩, ⟨wf, v⟩, by simpa using overlap⟩
  obtain ⟨rest, rfl⟩ := overlap.resolve_right fun pre =>
    invalid ⟨_, ⟨[f], [], by simp, ⟨v, trivial⟩, .inl rfl⟩, pre⟩
  have other : f.opcode ≠ .close := fun close =>
    invalid ⟨_, ⟨[f], rest, by simp, ⟨v, trivial⟩, by simp [close]⟩, List.prefix_refl _⟩
  have shorter := List.length_pos_iff.mpr (Decisive.ne_nil (.inl ⟨f, v, rfl⟩))
  obtain ⟨frames, g, before, bad, overlap⟩ := ih rest.length (by simp [← hn, shorter])
    (fun ⟨_, stream, pre⟩ => invalid ⟨_, stream.cons v, by simpa using pre⟩) rfl
  exact ⟨f :: frames, g, ⟨⟨v, before.1⟩, noClose_cons.mpr ⟨other, before.2⟩⟩, bad,
    by simpa using overlap⟩

theorem FirstInvalid.fails {frames f} (first : FirstInvalid ctx bytes frames f)
    (suits : ctx.Suits cfg) (whole : encodeAll (frames ++ [f]) <+: bytes) :
    ∃ rule, .fail rule.code rule ∈ scan cfg (some ctx.receiver) bytes := by
  obtain ⟨⟨v, noClose⟩, ⟨wf, invalid⟩, -⟩ := first
  obtain ⟨front, rule, ⟨rest, eq⟩, fault⟩ :=
    (Frame.valid_or_fault (suits.afterAll v).sound wf).resolve_left invalid
  refine ⟨rule, (scan_prefix _ whole).mem ?_⟩
  rw [encodeAll_append, scan_append, survivor_frames suits v, if_pos noClose, encodeAll_cons, ← eq,
    List.append_assoc, scan_fault (suits.afterAll v) fault]
  simp

end Wsfuzz
