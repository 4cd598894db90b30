import Wsfuzz.Spec.Library.Handshake.Free
import Wsfuzz.Thm.Handshake.Parsing

/-! The lenient reading finds nothing odd in just the heads that are written by the grammar. -/

namespace Wsfuzz.Handshake

variable {bytes rest line start : Bytes} {lines : List Bytes} {h : Head}

theorem occursIn_iff {part} : occursIn part bytes ↔ part <:+: bytes := by
  induction bytes <;> simp [occursIn, List.infix_cons_iff, *]

private theorem split_lines (noLf : ∀ line ∈ lines, b#'\n' ∉ line) :
    ((lines.flatMap (· ++ b#"\n") ++ rest).splitOn b#'\n').dropLast =
      lines ++ (rest.splitOn b#'\n').dropLast := by
  induction lines with
  | nil => rfl
  | cons line lines ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.mp noLf
    simp only [List.flatMap_cons, List.append_assoc, List.cons_append, List.nil_append]
    rw [List.splitOn_append_cons_self_of_not_mem first, List.dropLast_cons_of_ne_nil (by simp), ih others]

private theorem whole_lines (bytes : Bytes) : ∃ (lines : List Bytes) (rest : Bytes),
    bytes = lines.flatMap (· ++ b#"\n") ++ rest ∧ (∀ line ∈ lines, b#'\n' ∉ line) ∧ b#'\n' ∉ rest := by
  induction bytes with
  | nil => exact ⟨[], [], rfl, nofun, nofun⟩
  | cons b bytes ih =>
    obtain ⟨lines, rest, rfl, noLf, last⟩ := ih
    by_cases lf : b#'\n' = b
    · exact ⟨[] :: lines, rest, lf ▸ rfl, by simpa using noLf, last⟩
    · cases lines with
      | nil => exact ⟨[], b :: rest, rfl, nofun, by simp [lf, last]⟩
      | cons line lines => exact ⟨(b :: line) :: lines, rest, rfl, by simpa [lf] using noLf, last⟩

private theorem encodeLines_raw :
    encodeLines lines = (lines.map (· ++ b#"\r") ++ [b#"\r"]).flatMap (· ++ b#"\n") := by
  simp [encodeLines, List.flatMap_map]

private theorem endsWithCr_concat : endsWithCr (line ++ b#"\r") := by simp [endsWithCr]
private theorem dropCr_concat : dropCr (line ++ b#"\r") = line := by simp [dropCr, endsWithCr]

private theorem concat_dropCr (cr : endsWithCr line) : dropCr line ++ b#"\r" = line := by
  obtain ⟨line, rfl⟩ := List.getLast?_eq_some_iff.mp (eq_of_beq cr)
  rw [dropCr_concat]

private theorem joinFolds_none (unfolded : ∀ line ∈ lines, startsWithBlank line = false) :
    joinFolds lines = lines := by
  induction lines with
  | nil => rfl
  | cons line lines ih =>
    have others := (List.forall_mem_cons.mp unfolded).2
    rw [joinFolds, List.foldr_cons, ← joinFolds, ih others]
    cases lines <;> simp_all

/-- The lines of a head, after some empty ones, each with or without its CR. -/
private theorem of_raw {skipped raw : List Bytes} {last : Bytes} (back : raw.map dropCr = start :: lines)
    (empty : ∀ line ∈ last :: skipped, (dropCr line).isEmpty)
    (noLf : ∀ line ∈ skipped ++ raw ++ [last], b#'\n' ∉ line)
    (plain : ∀ line ∈ start :: lines, IsLine line ∧ line.any isStray = false)
    (unfolded : ∀ line ∈ lines, startsWithBlank line = false) :
    Lenient.of ((skipped ++ raw ++ [last]).flatMap (· ++ b#"\n") ++ rest) =
      { complete := true, lax := !skipped.isEmpty || !(last :: raw).all endsWithCr, start, lines, rest
        size := ((skipped ++ raw ++ [last]).flatMap (· ++ b#"\n")).length } := by
  have ⟨ending, blank⟩ := List.forall_mem_cons.mp empty
  have filled (line) (mem : line ∈ raw) : (!(dropCr line).isEmpty) = true := by
    simpa using (plain _ (back ▸ List.mem_map_of_mem mem)).1.1
  have kept (line) (mem : line ∈ start :: lines) : blankStrays line = id line :=
    (List.map_congr_left fun b inside => if_neg (List.any_eq_false.mp (plain line mem).2 b inside)).trans
      line.map_id
  have begins (later) : (raw ++ later).dropWhile (fun line => (dropCr line).isEmpty) = raw ++ later ∧
      (raw ++ later).takeWhile (fun line => (dropCr line).isEmpty) = [] := by
    cases raw with
    | nil => cases back
    | cons first _ => simp [show (dropCr first).isEmpty = false by simpa using filled first (by simp)]
  have ends (later) : (last :: later).dropWhile (fun line => !(dropCr line).isEmpty) = last :: later ∧
      (last :: later).takeWhile (fun line => !(dropCr line).isEmpty) = [] := by simp [ending]
  have whole := split_lines (rest := rest) noLf
  rw [List.append_assoc _ [last], List.append_assoc skipped raw (_ ++ _), List.singleton_append] at whole
  have strays : (start :: lines).any (·.any isStray) = false :=
    List.any_eq_false.mpr fun line mem => by simp only [plain line mem]; nofun
  have folds : lines.any startsWithBlank = false := by simpa using unfolded
  simp only [Lenient.of, whole, List.takeWhile_append_of_pos blank, List.dropWhile_append_of_pos blank,
    begins, List.takeWhile_append_of_pos filled, List.dropWhile_append_of_pos filled, ends,
    List.append_nil, back, List.drop_left, List.tail_cons, joinFolds_none unfolded, List.headD_cons,
    kept start (by simp), List.map_congr_left fun line mem => kept line (List.mem_cons_of_mem _ mem),
    List.map_id, id, strays, folds, Bool.or_false]

private theorem of_lines (plain : ∀ line ∈ start :: lines, IsLine line ∧ line.any isStray = false)
    (unfolded : ∀ line ∈ lines, startsWithBlank line = false) :
    Lenient.of (encodeLines (start :: lines) ++ rest) =
      { complete := true, lax := false, start, lines, size := (encodeLines (start :: lines)).length,
        rest } := by
  rw [encodeLines_raw]
  refine (of_raw (skipped := []) (raw := (start :: lines).map (· ++ b#"\r")) (last := b#"\r")
    (by simp [dropCr_concat, Function.comp_def]) (by decide)
    (List.forall_mem_append.mpr ⟨List.forall_mem_map.mpr fun line mem => by simpa using (plain line mem).1.2,
      by decide⟩) plain unfolded).trans ?_
  simp [endsWithCr]

private theorem plain_lines (formed : h.WellFormed) (text : ∀ b ∈ h.start, isTextByte b) :
    (∀ line ∈ h.lines, IsLine line ∧ line.any isStray = false) ∧
      ∀ line ∈ h.lines.tail, startsWithBlank line = false := by
  have field (line) (mem : line ∈ h.lines.tail) :=
    fieldLine_text (List.all_eq_true.mp formed.fieldLines line mem)
  have clean {line : Bytes} (text : ∀ b ∈ line, isTextByte b) : line.any isStray = false := by
    simp only [List.any_eq_false, isStray, Bool.or_eq_true, beq_iff_eq]
    rintro b mem (rfl | rfl) <;> cases text _ mem
  refine ⟨fun line mem => ⟨formed.plain line mem, clean ?_⟩, fun line mem => ?_⟩
  · exact (List.mem_cons.mp mem).elim (· ▸ text) fun mem => (field line mem).1
  · obtain ⟨-, b, _, rfl, visible⟩ := field line mem
    exact (visible_byte b visible).2

/-- How a head that is written by the grammar is read, with `rest` after it. -/
def Head.lenient (h : Head) (rest : Bytes) : Lenient :=
  { complete := true, lax := false, start := h.start, lines := h.lines.tail, size := h.encode.length, rest }

theorem lenient_encode (formed : h.WellFormed) (text : ∀ b ∈ h.start, isTextByte b) :
    Lenient.of (h.encode ++ rest) = h.lenient rest :=
  (plain_lines formed text).elim of_lines

/-- Leading empty lines and bare LFs change only the size, and the note that they were there. -/
theorem lenient_written (formed : h.WellFormed) (text : ∀ b ∈ h.start, isTextByte b)
    (written : h.IsWrittenAs bytes) (rest) :
    ∃ lax, Lenient.of (bytes ++ rest) = { h.lenient rest with lax, size := bytes.length } := by
  obtain ⟨skipped, lines, last, same, rfl⟩ := written
  have ⟨plain, unfolded⟩ := plain_lines formed text
  let raw (line : Bytes × Bool) : Bytes := line.1 ++ if line.2 then b#"\r" else []
  have ends (lines : List (Bytes × Bool)) :
      (lines.flatMap fun line => line.1 ++ if line.2 then b#"\r\n" else b#"\n") =
        (lines.map raw).flatMap (· ++ b#"\n") := by
    rw [List.flatMap_map]; congr; funext ⟨_, cr⟩; cases cr <;> simp [raw]
  have empty (cr) : (dropCr (raw ([], cr))).isEmpty ∧ b#'\n' ∉ raw ([], cr) := by cases cr <;> decide
  have filled (line) (mem : line ∈ lines) : dropCr (raw line) = line.1 ∧ b#'\n' ∉ raw line := by
    have ⟨⟨_, noLf⟩, clean⟩ := plain _ (same ▸ List.mem_map_of_mem mem)
    have noCr : line.1.getLast? ≠ some b#'\r' := fun cr =>
      List.any_eq_false.mp clean _ (List.mem_of_getLast? cr) rfl
    cases cr : line.2 <;> simp [raw, cr, dropCr, endsWithCr, noLf, noCr]
  rw [ends, List.map_append, List.map_append, List.map_map]
  refine ⟨_, of_raw ?_
    (List.forall_mem_cons.mpr ⟨(empty _).1, List.forall_mem_map.mpr fun _ _ => (empty _).1⟩)
    ?_ plain unfolded⟩
  · rw [List.map_map]; exact (List.map_congr_left fun line mem => (filled line mem).1).trans same
  · simp only [List.forall_mem_append, List.forall_mem_map, List.forall_mem_singleton]
    exact ⟨⟨fun _ _ => (empty _).2, fun line mem => (filled line mem).2⟩, (empty _).2⟩

theorem head_lenient (formed : h.WellFormed) : (h.lenient rest).head = h := by
  rw [Lenient.head, Head.lenient, List.filter_eq_self.mpr (List.all_eq_true.mp formed.fieldLines)]
  exact formed.ofLines

theorem not_odd_lenient (formed : h.WellFormed) : ¬ (h.lenient rest).Odd := by
  simp [Lenient.Odd, Lenient.Malformed, Head.lenient, formed.fieldLines, -List.all_eq_false]

private theorem lines_of_not_lax (complete : (Lenient.of bytes).complete)
    (strict : (Lenient.of bytes).lax = false) :
    ∃ start lines rest, bytes = encodeLines (start :: lines) ++ rest ∧
      (∀ line ∈ start :: lines, IsLine line ∧ line.any isStray = false) ∧
      ∀ line ∈ lines, startsWithBlank line = false := by
  obtain ⟨whole, tail, rfl, noLf, last⟩ := whole_lines bytes
  simp only [Lenient.of, split_lines noLf, List.splitOn_eq_singleton last, List.dropLast_singleton,
    List.append_nil] at complete strict
  split at complete; cases complete
  next ending others ends =>
  simp only [ends, Bool.or_eq_false_iff, Bool.not_eq_false', List.isEmpty_iff (l := whole.takeWhile _),
    List.all_cons, Bool.and_eq_true] at strict
  obtain ⟨⟨⟨skipped, cr, crs⟩, strays⟩, folds⟩ := strict
  have same : whole.dropWhile (fun line => (dropCr line).isEmpty) = whole := by
    simpa [skipped] using whole.takeWhile_append_dropWhile (p := fun line => (dropCr line).isEmpty)
  rw [same] at ends crs strays folds
  have parts := whole.takeWhile_append_dropWhile (p := fun line => !(dropCr line).isEmpty)
  have filled := List.all_eq_true.mp (whole.all_takeWhile (p := fun line => !(dropCr line).isEmpty))
  have empty : dropCr ending = [] := by
    simpa [ends] using whole.head?_dropWhile_not (p := fun line => !(dropCr line).isEmpty)
  rw [ends] at parts
  generalize whole.takeWhile (fun line => !(dropCr line).isEmpty) = raw at *
  subst parts
  have back : (raw.map dropCr).map (· ++ b#"\r") = raw := by
    rw [List.map_map]
    exact (List.map_congr_left fun line mem =>
      concat_dropCr (List.all_eq_true.mp crs line mem)).trans raw.map_id
  cases cleaned : raw.map dropCr with
  | nil => simp_all
  | cons start lines =>
    refine ⟨start, lines, others.flatMap (· ++ b#"\n") ++ tail, ?_, ?_, by simpa [cleaned] using folds⟩
    · rw [← cleaned, encodeLines_raw, back, ← concat_dropCr cr, empty]; simp
    · rw [← cleaned]
      refine List.forall_mem_map.mpr fun line mem => ⟨⟨by simpa using filled line mem, fun lf => ?_⟩, ?_⟩
      · exact noLf line (by simp [mem])
          (concat_dropCr (List.all_eq_true.mp crs line mem) ▸ List.mem_append_left _ lf)
      · exact Bool.eq_false_iff.mpr (List.any_eq_false.mp strays _ (List.mem_map_of_mem mem))

/-- A whole head that is not odd is the encoding of what is read. -/
theorem encode_lenient (complete : (Lenient.of bytes).complete) (usual : ¬ (Lenient.of bytes).Odd) :
    ∃ (h : Head) (rest : Bytes), h.WellFormed ∧ bytes = h.encode ++ rest ∧
      Lenient.of bytes = h.lenient rest := by
  simp only [Lenient.Odd, Lenient.Malformed, not_or, Bool.not_eq_true, Bool.not_eq_false] at usual
  obtain ⟨start, lines, rest, rfl, plain, unfolded⟩ := lines_of_not_lax complete usual.1
  rw [of_lines plain unfolded] at usual ⊢
  obtain ⟨h, formed, same⟩ := exists_head (fun line mem => (plain line mem).1) nofun usual.2
  obtain ⟨rfl, rfl⟩ := List.cons.inj same
  exact ⟨h, rest, formed, rfl, rfl⟩

theorem size_pos (complete : (Lenient.of bytes).complete) :
    0 < (Lenient.of bytes).size ∧ (Lenient.of bytes).size ≤ bytes.length := by
  obtain ⟨whole, tail, rfl, noLf, last⟩ := whole_lines bytes
  simp only [Lenient.of, split_lines noLf, List.splitOn_eq_singleton last, List.dropLast_singleton,
    List.append_nil] at complete ⊢
  split at complete; cases complete
  next ending others ends =>
  have parts := whole.takeWhile_append_dropWhile (p := fun line => (dropCr line).isEmpty)
  rw [← (whole.dropWhile _).takeWhile_append_dropWhile (p := fun line => !(dropCr line).isEmpty),
    ends] at parts
  have := congrArg (fun lines : List Bytes => (lines.flatMap (· ++ b#"\n")).length) parts
  simp only [List.flatMap_append, List.flatMap_cons, List.flatMap_nil, List.length_append,
    List.length_cons, List.length_nil] at this ⊢
  omega

theorem answer_of_final (final : ¬ (Lenient.of bytes).IsInterim) : Lenient.answer bytes = .of bytes := by
  rw [Lenient.answer]; cases bytes.length <;> simp [Lenient.answer.skip, final]

end Wsfuzz.Handshake
