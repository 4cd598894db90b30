import Wsfuzz.Spec.Unicode
import Wsfuzz.Spec.Utf8

/-! The validator agrees with the definition of UTF-8. -/

namespace Wsfuzz.Utf8

@[simp] theorem feed_nil (s : State) : feed s [] = some s := rfl

theorem feed_cons (s : State) (b : UInt8) (bs : List UInt8) :
    feed s (b :: bs) = (next s b).bind (feed · bs) := by
  rw [feed]; cases next s b <;> rfl

theorem feed_append (s : State) (as bs : List UInt8) :
    feed s (as ++ bs) = (feed s as).bind (feed · bs) := by
  induction as generalizing s with
  | nil => rfl
  | cons a as ih => simp only [List.cons_append, feed_cons, ih, Option.bind_assoc]

/-- The first bytes that lead to each state, as arithmetic that `omega` can use. -/
private def Leads (n : Nat) : State → Prop
  | .start => n ≤ 0x7F
  | .tail1 => 0xC2 ≤ n ∧ n ≤ 0xDF
  | .tail2 => 0xE1 ≤ n ∧ n ≤ 0xEF ∧ n ≠ 0xED
  | .tail3 => 0xF1 ≤ n ∧ n ≤ 0xF3
  | .afterE0 => n = 0xE0
  | .afterED => n = 0xED
  | .afterF0 => n = 0xF0
  | .afterF4 => n = 0xF4

private theorem next_start {b : UInt8} {s : State} :
    next .start b = some s ↔ Leads b.toNat s := by
  simp only [next, lead, UInt8.le_iff_toNat_le, ← UInt8.toNat_inj, UInt8.reduceToNat]
  cases s <;> simp only [Leads] <;> grind

/-- Inside a character: the range of the next byte, and the state it leads to. -/
private def State.needs : State → Nat × Nat × State
  | .start | .tail1 => (0x80, 0xBF, .start)
  | .tail2 => (0x80, 0xBF, .tail1)
  | .tail3 => (0x80, 0xBF, .tail2)
  | .afterE0 => (0xA0, 0xBF, .tail1)
  | .afterED => (0x80, 0x9F, .tail1)
  | .afterF0 => (0x90, 0xBF, .tail2)
  | .afterF4 => (0x80, 0x8F, .tail2)

private theorem feed_inside {s : State} {bs : List UInt8} (hs : s ≠ .start) :
    feed s bs = some .start ↔ ∃ b rest, bs = b :: rest ∧
      s.needs.1 ≤ b.toNat ∧ b.toNat ≤ s.needs.2.1 ∧ feed s.needs.2.2 rest = some .start := by
  have step (b) : next s b =
      if s.needs.1 ≤ b.toNat ∧ b.toNat ≤ s.needs.2.1 then some s.needs.2.2 else none := by
    cases s <;> first | contradiction | rfl
  cases bs with
  | nil => simp [hs]
  | cons b rest => rw [feed_cons, step]; grind

private theorem feed_lead {n : Nat} {bs : List UInt8} (s : State) (h : Leads (n % 256) s)
    (rest : feed s bs = some .start) : feed .start (.ofNat n :: bs) = some .start := by
  rw [feed_cons, (next_start (b := .ofNat n)).mpr h]; exact rest

private theorem feed_tail {s : State} {n : Nat} {bs : List UInt8} (hs : s ≠ .start)
    (h : s.needs.1 ≤ n % 256 ∧ n % 256 ≤ s.needs.2.1)
    (rest : feed s.needs.2.2 bs = some .start) : feed s (.ofNat n :: bs) = some .start :=
  (feed_inside hs).mpr ⟨_, _, rfl, h.1, h.2, rest⟩

/-- Follows the bytes of one encoding, whose first byte leads to the given state. -/
local macro "walk " s:term : tactic => `(tactic| (
  refine feed_lead $s (by simp only [Leads]; omega) ?_
  repeat refine feed_tail (by decide) (by simp only [State.needs]; omega) ?_
  rfl))

theorem feed_encode {c : Nat} (h : IsScalar c) : feed .start (encode c) = some .start := by
  unfold IsScalar at h
  fun_cases encode c
  · walk .start
  · walk .tail1
  · by_cases c < 0x1000
    · walk .afterE0
    by_cases c / 0x1000 = 0xD
    · walk .afterED
    · walk .tail2
  · by_cases c < 0x40000
    · walk .afterF0
    by_cases c < 0x100000
    · walk .tail3
    · walk .afterF4

private theorem ofNat_eq {n : Nat} {b : UInt8} (h : n = b.toNat) : UInt8.ofNat n = b := by
  rw [h, UInt8.ofNat_toNat]

/-- Shows that the given scalar value is encoded by the bytes in the goal. -/
local macro "decodes_to " c:term : tactic => `(tactic| (
  refine ⟨$c, _, by unfold IsScalar; omega, ?_, ‹_›⟩
  unfold encode
  repeat first | rw [if_pos (by omega)] | rw [if_neg (by omega)]
  repeat refine List.cons_eq_cons.mpr ⟨ofNat_eq (by omega), ?_⟩
  rfl))

/-- An accepted text that is not empty starts with a whole character. -/
private theorem first_char {a : UInt8} {bs : List UInt8} (h : feed .start (a :: bs) = some .start) :
    ∃ c rest, IsScalar c ∧ encode c ++ rest = a :: bs ∧ feed .start rest = some .start := by
  obtain ⟨s, ha, h⟩ := Option.bind_eq_some_iff.mp (feed_cons .. ▸ h)
  rw [next_start] at ha
  cases s with
  | start => simp only [Leads] at ha; decodes_to a.toNat
  | tail1 =>
    obtain ⟨b, _, rfl, _, _, h⟩ := (feed_inside (by decide)).mp h
    simp only [Leads, State.needs] at *
    decodes_to (a.toNat - 0xC0) * 64 + (b.toNat - 0x80)
  | tail2 | afterE0 | afterED =>
    obtain ⟨b, _, rfl, _, _, h⟩ := (feed_inside (by decide)).mp h
    obtain ⟨c, _, rfl, _, _, h⟩ := (feed_inside (by decide)).mp h
    simp only [Leads, State.needs] at *
    decodes_to (a.toNat - 0xE0) * 4096 + (b.toNat - 0x80) * 64 + (c.toNat - 0x80)
  | tail3 | afterF0 | afterF4 =>
    obtain ⟨b, _, rfl, _, _, h⟩ := (feed_inside (by decide)).mp h
    obtain ⟨c, _, rfl, _, _, h⟩ := (feed_inside (by decide)).mp h
    obtain ⟨d, _, rfl, _, _, h⟩ := (feed_inside (by decide)).mp h
    simp only [Leads, State.needs] at *
    decodes_to (a.toNat - 0xF0) * 262144 + (b.toNat - 0x80) * 4096 + (c.toNat - 0x80) * 64
      + (d.toNat - 0x80)

private theorem length_encode_pos (c : Nat) : 0 < (encode c).length := by
  fun_cases encode c <;> simp

private theorem valid_of_feed : ∀ bs, feed .start bs = some .start → Valid bs
  | [], _ => ⟨[], nofun, rfl⟩
  | a :: bs, h => by
    obtain ⟨c, rest, scalar, split, h⟩ := first_char h
    have : rest.length < (a :: bs).length := by
      have := length_encode_pos c
      rw [← split, List.length_append]; omega
    obtain ⟨text, scalars, rfl⟩ := valid_of_feed rest h
    exact ⟨c :: text, List.forall_mem_cons.mpr ⟨scalar, scalars⟩, split.symm⟩
termination_by bs => bs.length

theorem valid_iff {bs : List UInt8} : Valid bs ↔ feed .start bs = some .start := by
  refine ⟨?_, valid_of_feed bs⟩
  rintro ⟨text, scalars, rfl⟩
  induction text with
  | nil => rfl
  | cons c text ih =>
    rw [List.forall_mem_cons] at scalars
    rw [List.flatMap_cons, feed_append, feed_encode scalars.1]
    exact ih scalars.2

/-- No state is a dead end. -/
theorem exists_ending : ∀ s, ∃ rest, feed s rest = some .start
  | .start => ⟨[], rfl⟩
  | .tail1 => ⟨[0x80], rfl⟩
  | .tail2 | .afterED => ⟨[0x80, 0x80], rfl⟩
  | .afterE0 => ⟨[0xA0, 0x80], rfl⟩
  | .tail3 | .afterF4 => ⟨[0x80, 0x80, 0x80], rfl⟩
  | .afterF0 => ⟨[0x90, 0x80, 0x80], rfl⟩

theorem viable_iff {bs : List UInt8} : Viable bs ↔ (feed .start bs).isSome := by
  simp only [Viable, valid_iff, feed_append]
  cases feed .start bs with
  | none => simp
  | some s => simpa using exists_ending s

instance (bs : List UInt8) : Decidable (Valid bs) := decidable_of_iff _ valid_iff.symm

instance (bs : List UInt8) : Decidable (Viable bs) := decidable_of_iff _ viable_iff.symm

/-- A second opinion on the definition: Lean's own strings are encoded the same way. -/
theorem encode_eq_utf8EncodeChar (c : Char) : encode c.val.toNat = String.utf8EncodeChar c := by
  have : c.val.toNat < 0x110000 := by have : _ ∨ _ := c.valid; omega
  unfold String.utf8EncodeChar
  generalize c.val.toNat = v at *
  fun_cases encode v
  all_goals
    dsimp only
    repeat first | rw [if_pos (by omega)] | rw [if_neg (by omega)]
    repeat refine List.cons_eq_cons.mpr ⟨congrArg _ (by omega), ?_⟩
    try rfl

end Wsfuzz.Utf8
