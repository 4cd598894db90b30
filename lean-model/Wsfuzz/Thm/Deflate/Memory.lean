import Wsfuzz.Spec.Deflate.Machine

/-! The inflated bytes that the model holds, whatever it is sent. -/

namespace Wsfuzz.Deflate

variable {t : Terms} {limit : Nat} {z : Inflated} {c : Compression}

/-- The window, with what the message in progress has inflated to. -/
def Compression.held : Compression → Nat
  | .idle window => window.size
  | .active z => z.inflated.bytes.size

private def Inflated.Small (limit : Nat) (z : Inflated) : Prop :=
  z.bytes.size ≤ windowSize + z.size ∧ z.size ≤ limit

private def Compression.Small (limit : Nat) : Compression → Prop
  | .idle window => window.size ≤ windowSize
  | .active z => z.inflated.Small limit

private def Result.Small (limit : Nat) : Result → Prop
  | .ok r _ => r.compression.Small limit
  | _ => True

private theorem small_push (small : z.Small limit) (b) : (z.push limit b).Small limit := by
  unfold Inflated.push
  split; exact small
  split; exact small
  split; exact small
  have := small.1
  exact ⟨by dsimp only; rw [ByteArray.size_push]; omega, by dsimp only; omega⟩

private theorem small_take (small : z.Small limit) (token) : (z.take limit token).Small limit := by
  cases token with
  | literal b => exact small_push small b
  | copy length distance =>
    have copies : (z.copy limit distance length).Small limit := by
      induction length generalizing z with
      | zero => exact small
      | succ _ ih => exact ih (small_push small _)
    rw [Inflated.take]; split
    · exact copies
    · exact small
  | _ => exact small

private theorem small_byte {z : Inflater} (small : z.inflated.Small limit) (b) :
    (z.next limit b).inflated.Small limit := by
  show Inflated.Small limit (Inflater.inflated (if _ then _ else _))
  split
  · exact small
  · exact List.foldlRecOn _ _ small fun _ small token _ => small_take small token

private theorem small_after (small : c.Small limit) (x) : (c.after t x).Small limit := by
  unfold Compression.after
  split; trivial
  split
  case h_2 => exact small
  split; trivial
  show ByteArray.size _ ≤ _
  split
  · rw [Inflated.window, ByteArray.size_extract]; omega
  · exact Nat.zero_le _

private theorem small_next {r : Receiver} (small : r.compression.Small t.limit) (b) :
    (r.next t b).Small t.limit := by
  unfold Receiver.next
  split
  · split
    case isFalse => exact small_after small _
    dsimp only [Receiver.begin] at small ⊢
    split; trivial
    split; trivial
    exact small_after (c := .active ⟨_, _, _, 0, _, _⟩) (by exact ⟨small, Nat.zero_le _⟩) _
  · split
    · exact small_after small _
    dsimp only [Inflater.receive]
    split; exact small_byte small _
    split; trivial
    exact small_after (c := .active _) (small_byte small _) _
  · exact small_after small _

private theorem small_step {c : Connection} (small : c.compression.Small t.limit) (input) :
    (c.step t input).1.compression.Small t.limit := by
  cases input with
  | eof => exact small
  | call call => dsimp only [Connection.step, Connection.send]; split <;> exact small
  | byte b =>
    obtain ⟨⟨phase, receiver, sender, sent⟩, z⟩ := c
    have next := small_next (r := ⟨receiver, z⟩) small b
    by_cases closed : phase = .closed
    · rwa [show Connection.step t ⟨⟨phase, receiver, sender, sent⟩, z⟩ (.byte b) = _ from if_pos closed]
    rw [show Connection.step t ⟨⟨phase, receiver, sender, sent⟩, z⟩ (.byte b) = _ from if_neg closed]
    revert next
    rcases Receiver.next t ⟨receiver, z⟩ b with ⟨r, _ | event⟩ | rule | fault
    iterate 2 exact id
    all_goals exact fun _ => Nat.zero_le _

/-- D-10. After any inputs, the model holds no more inflated bytes than one window and the limit. -/
theorem holds_window_and_limit (t : Terms) (inputs) :
    (agreedModel.reach t inputs).compression.held ≤ windowSize + t.limit := by
  suffices ∀ c : Connection, c.compression.Small t.limit →
    (agreedModel.after t c inputs).compression.held ≤ windowSize + t.limit from this {} (Nat.zero_le _)
  induction inputs with
  | cons input _ ih => exact fun _ small => ih _ (small_step small input)
  | nil =>
    rintro ⟨_, _ | _⟩ small
    · exact Nat.le_trans small (Nat.le_add_right ..)
    · exact Nat.le_trans small.1 (Nat.add_le_add_left small.2 _)

end Wsfuzz.Deflate
