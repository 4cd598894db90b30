import Wsfuzz.Thm.Sending.Wrote

/-! The converse of `Sender.valid_next`: the sender accepts each call whose frame is valid. -/

namespace Wsfuzz

variable {cfg : Config} {ctx : Context} {s s' : Sender} {call : Call}

private theorem extends_of_valid {kind old data} {fin : Bool} (tracks : s.Tracks (some ⟨kind, old⟩))
    (text : kind = .text → if fin then Utf8.Valid (old ++ data) else Utf8.Viable (old ++ data)) :
    (s.extend fin data).isSome := by
  cases s <;> cases kind <;> simp only [Sender.Tracks] at tracks
  · rfl
  · replace text := text rfl
    simp only [Utf8.valid_iff, Utf8.viable_iff, Utf8.feed_append, tracks, Option.bind_some] at text
    simp only [Sender.extend]
    split <;> cases fin <;> simp_all

theorem Sender.accepts_valid {key} (tracks : s.Tracks ctx.pending) (v : (call.frame key).Valid ctx)
    (small : ∀ code reason, call = .close code reason → code < 2 ^ 16) : (s.next call).isSome := by
  have short : call.payload.length < if call.opcode.isControl then 126 else 2 ^ 63 := by
    split
    next control =>
      have := v.header .longControl
      simp only [Header.Breaks, Header.lengthCode, Call.frame, Frame.make, control] at this
      split at this <;> simp_all <;> omega
    next => exact Nat.not_le.mp (v.header .lengthTopBit)
  rw [Sender.next.eq_def, if_neg (Nat.not_le.mpr short)]
  cases call with
  | ping | pong | emptyClose => rfl
  | close code reason =>
    have body : ValidCloseBody (bigEndian 2 code ++ reason) := v.close rfl
    simpa [validCloseBody_iff, ofBigEndian_bigEndian (width := 2) (small _ _ rfl), Utf8.valid_iff]
      using (validCloseBody_iff.mp body).2
  | start kind fin data =>
    have outside : ctx.pending = none := Decidable.byContradiction fun inside =>
      v.header .interleavedMessage ⟨by cases kind; exact .inl rfl; exact .inr rfl, inside⟩
    obtain rfl : s = .idle := by cases s <;> simp_all [Sender.Tracks]
    exact extends_of_valid (kind := kind) (old := []) (by cases kind <;> trivial)
      (by rintro rfl; exact v.text data rfl)
  | continuation fin data =>
    rcases pending : ctx.pending with _ | ⟨kind, old⟩
    · exact absurd ⟨rfl, pending⟩ (v.header .strayContinuation)
    · refine extends_of_valid (pending ▸ tracks) ?_
      rintro rfl
      exact v.text _ (congrArg (Option.map _) pending)

theorem Sender.tracks_afterAll {calls : List Call} (tracks : s.Tracks ctx.pending)
    (ok : calls.foldlM Sender.next s = some s') (n) :
    s'.Tracks (ctx.afterAll (cfg.frames n calls)).pending := by
  induction calls generalizing s ctx n with
  | nil => cases ok; exact tracks
  | cons call calls ih =>
    obtain ⟨_, first, rest⟩ := Option.bind_eq_some_iff.mp (show (s.next call).bind _ = _ from ok)
    exact ih (Sender.tracks_next tracks first _) rest _

theorem tracks_of_wrote {inputs frames} (wrote : model.Wrote cfg inputs frames) (role limit) :
    (model.after cfg {} inputs).sender.Tracks
    (Context.afterAll { role, limit } frames).pending := by
  obtain ⟨calls, writes⟩ := writes_run (cfg := cfg) (c := {}) rfl inputs
  rw [encodeAll_injective wrote.1 writes.sent.wrote.1 (wrote.2.symm.trans writes.sent.wrote.2)]
  exact Sender.tracks_afterAll (s := .idle) (ctx := { role, limit }) trivial writes.accepted 0

end Wsfuzz
