import Wsfuzz.Spec.Handshake.Parser
import Wsfuzz.Spec.Handshake.Valid

/-! `Pending.next` finds the end of a head just where `encodeLines` puts it. -/

namespace Wsfuzz.Handshake

/-- Takes bytes until the head is whole or broken. -/
def scan (limit : Nat) : Progress → Bytes → Progress
  | .more p, b :: bytes => scan limit (p.next limit b) bytes
  | progress, _ => progress

variable {limit : Nat} {p q : Pending} {lines : List Bytes} {bytes : Bytes}

@[simp] theorem scan_nil (progress) : scan limit progress [] = progress := by cases progress <;> rfl
@[simp] theorem scan_cons (b) : scan limit (.more p) (b :: bytes) = scan limit (p.next limit b) bytes :=
  rfl
@[simp] theorem scan_whole : scan limit (.whole lines) bytes = .whole lines := by cases bytes <;> rfl
@[simp] theorem scan_broken (fault) : scan limit (.broken fault) bytes = .broken fault := by
  cases bytes <;> rfl

theorem scan_append (progress xs ys) :
    scan limit progress (xs ++ ys) = scan limit (scan limit progress xs) ys := by
  induction xs generalizing progress with
  | nil => simp
  | cons x xs ih => cases progress <;> simp [ih]

def joinLines (lines : List Bytes) : Bytes := lines.flatMap (· ++ b#"\r\n")

theorem encodeLines_eq : encodeLines lines = joinLines lines ++ b#"\r\n" := rfl

/-- `p` is what the bytes leave. -/
structure Pending.Holds (p : Pending) (bytes : Bytes) : Prop where
  content : joinLines p.lines.reverse ++ p.reversed.reverse = bytes
  size : p.size = bytes.length
  lines : ∀ line ∈ p.lines, IsLine line
  partly : b#'\n' ∉ p.reversed

private theorem scan_line (line : Bytes) (noLf : b#'\n' ∉ line) (fits : p.size + line.length ≤ limit) :
    scan limit (.more p) line =
      .more { p with reversed := line.reverse ++ p.reversed, size := p.size + line.length } := by
  induction line generalizing p with
  | nil => rfl
  | cons b line ih =>
    simp only [List.mem_cons, not_or, List.length_cons] at noLf fits
    rw [scan_cons, Pending.next, if_neg (by omega), if_pos (Ne.symm noLf.1),
      ih noLf.2 (by dsimp only; omega)]
    simp; omega

private theorem scan_lines {before size} (plain : ∀ line ∈ lines, IsLine line)
    (fits : size + (joinLines lines).length ≤ limit) :
    scan limit (.more ⟨before, [], size⟩) (joinLines lines) =
      .more ⟨lines.reverse ++ before, [], size + (joinLines lines).length⟩ := by
  induction lines generalizing before size with
  | nil => rfl
  | cons line lines ih =>
    have split : joinLines (line :: lines) = (line ++ b#"\r") ++ b#'\n' :: joinLines lines := by
      simp [joinLines]
    have ⟨⟨filled, noLf⟩, rest⟩ := List.forall_mem_cons.mp plain
    simp only [split, List.length_append, List.length_cons, List.length_nil] at fits ⊢
    rw [scan_append, scan_line (line ++ _) (by simpa using noLf) (by simp; omega), scan_cons,
      Pending.next, if_neg (by simp; omega)]
    simp [filled]
    rw [ih rest (by omega)]
    simp; omega

theorem Pending.Holds.scan (holds : p.Holds bytes) (fits : bytes.length ≤ limit) :
    scan limit (.more {}) bytes = .more p := by
  obtain ⟨rfl, size, lines, partly⟩ := holds
  rw [List.length_append] at fits size
  rw [scan_append, scan_lines (by simpa using lines) (by omega),
    scan_line _ (by simpa using partly) (by dsimp only; omega)]
  cases p; simp_all

/-- What the bytes must be for the scan to end in this way. -/
def Progress.Explains (limit : Nat) (bytes : Bytes) : Progress → Prop
  | .more p => p.Holds bytes ∧ bytes.length ≤ limit
  | .whole lines => (∀ line ∈ lines, IsLine line) ∧ encodeLines lines <+: bytes ∧
      (encodeLines lines).length ≤ limit
  | .broken _ => True

private theorem next_explains (holds : p.Holds bytes) (b) :
    (p.next limit b).Explains limit (bytes ++ [b]) := by
  obtain ⟨content, size, lines, partly⟩ := holds
  unfold Pending.next
  split; trivial
  split
  next other =>
    exact ⟨⟨by simp [← content], by simp [size], lines, by simp [partly, Ne.symm other]⟩,
      by simp; omega⟩
  split; trivial
  next _ lf cr =>
    obtain rfl : b = b#'\n' := by simpa using lf
    obtain ⟨line, reversed⟩ := List.head?_eq_some_iff.mp (Decidable.not_not.mp cr)
    simp only [reversed, List.tail_cons, List.isEmpty_iff] at content partly ⊢
    split
    next empty =>
      have : encodeLines p.lines.reverse = bytes ++ b#"\n" := by simp [← content, empty, encodeLines_eq]
      exact ⟨by simpa using lines, this ▸ List.prefix_rfl, by simp [this]; omega⟩
    next filled =>
      refine ⟨⟨by simp [← content, joinLines], by simp [size], ?_, by simp⟩, by simp; omega⟩
      exact List.forall_mem_cons.mpr ⟨⟨by simpa using filled, by simpa using partly⟩, lines⟩

theorem scan_explains (limit bytes) : (scan limit (.more {}) bytes).Explains limit bytes := by
  rw [← bytes.reverse_reverse]
  induction bytes.reverse with
  | nil => exact ⟨⟨rfl, rfl, nofun, nofun⟩, Nat.zero_le _⟩
  | cons b bytes ih =>
    rw [List.reverse_cons, scan_append]
    generalize scan limit (.more {}) bytes.reverse = progress at ih
    cases progress with
    | more p => simpa using next_explains ih.1 b
    | whole lines => exact ⟨ih.1, ih.2.1.trans (List.prefix_append ..), ih.2.2⟩
    | broken => trivial

theorem holds_of_scan (scanned : scan limit (.more {}) bytes = .more p) :
    p.Holds bytes ∧ bytes.length ≤ limit := by
  simpa only [scanned, Progress.Explains] using scan_explains limit bytes

/-- Until its last byte a head is pending, as far as the limit goes. -/
theorem scan_take (plain : ∀ line ∈ lines, IsLine line) {n} (short : n < (encodeLines lines).length)
    (fits : n ≤ limit) : ∃ p, scan limit (.more {}) ((encodeLines lines).take n) = .more p := by
  have holds : Pending.Holds ⟨lines.reverse, b#"\r", (joinLines lines).length + 1⟩
      (joinLines lines ++ b#"\r") := ⟨by simp, by simp, by simpa using plain, by simp⟩
  have most := holds.scan (Nat.le_refl _)
  have same : (encodeLines lines).take n = (joinLines lines ++ b#"\r").take n := by
    rw [show encodeLines lines = joinLines lines ++ b#"\r" ++ b#"\n" by simp [encodeLines_eq],
      List.take_append_of_le_length (by simp [encodeLines_eq] at short ⊢; omega)]
  generalize (joinLines lines ++ b#"\r").length = large at most
  rw [← List.take_append_drop n (joinLines lines ++ _), scan_append, ← same] at most
  cases part : scan large (.more {}) ((encodeLines lines).take n) with
  | more p => exact ⟨p, (holds_of_scan part).1.scan (by simp; omega)⟩
  | _ => simp [part] at most

theorem scan_head (plain : ∀ line ∈ lines, IsLine line) (start : encodeLines lines <+: bytes) :
    scan limit (.more {}) bytes =
      if (encodeLines lines).length ≤ limit then .whole lines else .broken .longHead := by
  obtain ⟨rest, rfl⟩ := start
  rw [scan_append]
  split
  next fits =>
    simp only [encodeLines_eq, List.length_append, List.length_cons, List.length_nil] at fits ⊢
    rw [scan_append, scan_lines plain (by omega), scan_cons, Pending.next, if_neg (by simp; omega)]
    simp
    rw [Pending.next, if_neg (by simp; omega)]
    simp
  next long =>
    have long := Nat.not_le.mp long
    obtain ⟨p, scanned⟩ := scan_take plain long (Nat.le_refl _)
    have size := (holds_of_scan scanned).1.size
    rw [← List.take_append_drop limit (encodeLines lines), scan_append, scanned,
      List.drop_eq_getElem_cons long, scan_cons, Pending.next, if_pos (by simp at size; omega)]
    simp

/-- Bytes start with at most one head. -/
theorem lines_unique {others} (plain : ∀ line ∈ lines, IsLine line) (also : ∀ line ∈ others, IsLine line)
    (first : encodeLines lines <+: bytes) (second : encodeLines others <+: bytes) : lines = others := by
  have same := (scan_head (limit := bytes.length) plain first).symm.trans (scan_head also second)
  simpa [first.length_le, second.length_le] using same

end Wsfuzz.Handshake
