import Wsfuzz.Spec.Sender
import Wsfuzz.Thm.Receiving.Validity

/-! The calls that the sender accepts make valid frames. -/

namespace Wsfuzz

/-- The frames for a row of calls, when `n` frames were sent before. -/
def Config.frames (cfg : Config) (n : Nat) : List Call → List Frame
  | [] => []
  | call :: calls => call.frame (cfg.key n) :: cfg.frames (n + 1) calls

namespace Config

variable (cfg : Config) (n : Nat) (calls : List Call)

theorem frames_append (more) :
    cfg.frames n (calls ++ more) = cfg.frames n calls ++ cfg.frames (n + calls.length) more := by
  induction calls generalizing n <;> simp [frames, Nat.add_assoc, Nat.add_comm 1, *]

theorem opcodes_frames : (cfg.frames n calls).map (·.opcode) = calls.map (·.opcode) := by
  induction calls generalizing n <;> simp [frames, Call.frame, Frame.make, *]

theorem key_frames {i f} (h : (cfg.frames n calls)[i]? = some f) : f.key = cfg.key (n + i) := by
  induction calls generalizing n i with
  | nil => cases h
  | cons call calls ih =>
    cases i with
    | zero => cases h; rfl
    | succ i => rw [ih (n + 1) h, Nat.add_assoc, Nat.add_comm 1]

end Config

/-- The sender's state sums up the message in progress, as the peer has it. -/
def Sender.Tracks : Sender → Option Message → Prop
  | .idle, none | .binary, some ⟨.binary, _⟩ => True
  | .text utf8, some ⟨.text, data⟩ => Utf8.feed .start data = some utf8
  | _, _ => False

namespace Sender

variable {s s' : Sender} {ctx : Context} {call : Call}

private theorem idle_iff {pending} (tracks : s.Tracks pending) : s = .idle ↔ pending = none := by
  unfold Tracks at tracks; split at tracks <;> simp_all

private theorem tracks_extend {kind old fin data} (tracks : s.Tracks (some ⟨kind, old⟩))
    (ok : s.extend fin data = some s') :
    s'.Tracks (if fin then none else some ⟨kind, old ++ data⟩) ∧
      (kind = .text → if fin then Utf8.Valid (old ++ data) else Utf8.Viable (old ++ data)) := by
  cases s <;> cases kind <;> simp only [Tracks] at tracks
  · cases ok; cases fin <;> simp [Tracks]
  · simp only [Utf8.valid_iff, Utf8.viable_iff, Utf8.feed_append, tracks, Option.bind_some]
    simp only [extend] at ok
    repeat' split at ok
    all_goals cases ok
    all_goals simp_all [Tracks, Utf8.feed_append]

/-- What the sender's checks establish, in the terms of `Frame.Valid`. -/
private structure Checked (ctx : Context) (call : Call) (s' : Sender) : Prop where
  continues : call.opcode = .continuation → ctx.pending ≠ none
  starts : call.opcode = .text ∨ call.opcode = .binary → ctx.pending = none
  text : ∀ data, ctx.join call.opcode call.payload = some ⟨.text, data⟩ →
    if call.fin then Utf8.Valid data else Utf8.Viable data
  close : call.opcode = .close → ValidCloseBody call.payload
  tracks : s'.Tracks (if call.opcode.isControl then ctx.pending
    else if call.fin then none else ctx.join call.opcode call.payload)

private theorem checked (tracks : s.Tracks ctx.pending) (ok : s.next call = some s') :
    Checked ctx call s' := by
  replace ok := (Option.ite_none_left_eq_some.mp ok).2
  cases call with
  | ping | pong => cases ok; exact ⟨nofun, nofun, nofun, nofun, tracks⟩
  | emptyClose => cases ok; exact ⟨nofun, nofun, nofun, fun _ => .inl rfl, tracks⟩
  | close code reason =>
    obtain ⟨⟨valid, text⟩, ⟨⟩⟩ := Option.ite_none_right_eq_some.mp ok
    exact ⟨nofun, nofun, nofun, fun _ => .inr ⟨_, _, rfl, valid, Utf8.valid_iff.mpr text⟩, tracks⟩
  | start kind fin data =>
    obtain ⟨idle, ok⟩ := Option.ite_none_right_eq_some.mp ok
    have fresh := (idle_iff tracks).mp idle
    have ⟨after, utf8⟩ := tracks_extend (kind := kind) (old := []) (by cases kind <;> trivial) ok
    cases kind
    · exact ⟨nofun, fun _ => fresh, by rintro _ ⟨⟩; exact utf8 rfl, nofun, after⟩
    · exact ⟨nofun, fun _ => fresh, nofun, nofun, after⟩
  | continuation fin data =>
    rcases pending : ctx.pending with _ | ⟨kind, old⟩ <;> rw [pending] at tracks
    · cases (idle_iff tracks).mpr rfl; cases ok
    have ⟨after, utf8⟩ := tracks_extend tracks ok
    have joins : ctx.join .continuation data = some ⟨kind, old ++ data⟩ := by
      simp [Context.join, pending]
    exact ⟨by simp [pending], nofun, fun _ h => by cases joins.symm.trans h; exact utf8 rfl, nofun,
      by rw [← joins] at after; exact after⟩

theorem length_lt (ok : s.next call = some s') :
    call.payload.length < if call.opcode.isControl then 126 else 2 ^ 63 :=
  Nat.not_le.mp (Option.ite_none_left_eq_some.mp ok).1

theorem tracks_next (tracks : s.Tracks ctx.pending) (ok : s.next call = some s') (key) :
    s'.Tracks (ctx.after (call.frame key)).pending := by
  have := (checked tracks ok).tracks
  rw [Context.after, apply_ite Context.pending]; exact this

/-- An accepted call makes a frame that is valid for the peer, if it is within the peer's limit. -/
theorem valid_next {cfg : Config} (tracks : s.Tracks ctx.pending) (ok : s.next call = some s')
    (role : ctx.role = cfg.role.peer)
    (fits : call.opcode.isControl = false → ctx.size + call.payload.length ≤ ctx.limit) (n) :
    (call.frame (cfg.key n)).Valid ctx := by
  have ⟨continues, starts, utf8, close, _⟩ := checked tracks ok
  have length := length_lt ok
  refine ⟨fun rule => ?_, rfl, utf8, close⟩
  have code (control : call.opcode.isControl) :
      (call.frame (cfg.key n)).lengthCode = call.payload.length := by
    rw [if_pos control] at length
    simp [Call.frame, Frame.make, Header.lengthCode, LengthForm.shortest, length]
  cases rule
  case longControl =>
    exact fun ⟨control, long⟩ => by have := code control; grind [Call.frame, Frame.make]
  case shortClose =>
    rintro ⟨isClose : call.opcode = _, one⟩
    exact (validCloseBody_iff.mp (close isClose)).1 (code (by simp [isClose]) ▸ one)
  all_goals simp only [Header.Breaks, Call.frame, Frame.make]
  case reservedOpcode | fragmentedControl =>
    rcases call with ⟨_ | _, _, _⟩ | _ <;>
      simp [Call.opcode, Call.fin, Kind.opcode, Opcode.isReserved]
  case unmaskedToServer | maskedToClient =>
    cases own : cfg.role <;> simp [role, own, Role.peer, Config.key]
  all_goals grind

end Sender

theorem Context.size_after_le (ctx : Context) (f : Frame) :
    (ctx.after f).size ≤ ctx.size + f.payload.length := by
  unfold after join size
  cases h : ctx.pending <;> grind

/-- Accepted calls make valid frames, for a peer whose limit is large enough. -/
theorem validFrames_of_accepted {cfg : Config} {ctx : Context} {s s' : Sender} {calls : List Call}
    (tracks : s.Tracks ctx.pending) (ok : calls.foldlM Sender.next s = some s')
    (role : ctx.role = cfg.role.peer)
    (fits : ctx.size + (calls.map (·.payload.length)).sum ≤ ctx.limit) (n) :
    ValidFrames ctx (cfg.frames n calls) := by
  induction calls generalizing s ctx n with
  | nil => trivial
  | cons call calls ih =>
    obtain ⟨next, first, rest⟩ := Option.bind_eq_some_iff.mp (show (s.next call).bind _ = _ from ok)
    rw [List.map_cons, List.sum_cons] at fits
    have : _ ≤ _ + call.payload.length := ctx.size_after_le (call.frame (cfg.key n))
    exact ⟨Sender.valid_next tracks first role (by omega) n,
      ih (Sender.tracks_next tracks first _) rest (by simpa) (by simp; omega) _⟩

theorem ValidFrames.exists_valid {ctx frames} (v : ValidFrames ctx frames) :
    ∀ f ∈ frames, ∃ ctx, Frame.Valid ctx f := by
  induction frames generalizing ctx with
  | nil => nofun
  | cons f frames ih => exact List.forall_mem_cons.mpr ⟨⟨_, v.1⟩, ih v.2⟩

end Wsfuzz
