import Wsfuzz.Spec.Handshake.Valid

/-! The bytes that the words of the grammar can hold, and how blanks and commas act on lists. -/

namespace Wsfuzz.Handshake

/-- A fact about each byte is checked for all 256. -/
theorem each_byte {P : UInt8 → Prop} (checked : ∀ n < 256, P (.ofNat n)) (b) : P b := by
  simpa using checked b.toNat b.toNat_lt

abbrev Visible (bytes : Bytes) : Prop := ∀ b ∈ bytes, isVisible b

variable {bytes : Bytes} {b : UInt8}

theorem visible_byte (b) : isVisible b → isTextByte b ∧ isBlank b = false := by
  intro visible
  refine ⟨by simp [isTextByte, visible], ?_⟩
  simp only [isBlank, Bool.or_eq_false_iff, beq_eq_false_iff_ne]
  constructor <;> rintro rfl <;> cases visible

private theorem word_byte (b) :
    isTokenByte b ∨ isPathByte b ∨ isUriByte b ∨ isAddressByte b ∨ isDigit b → isVisible b := by
  have ranges : isAlphanumeric b ∨ isHexDigit b ∨ isDigit b → isVisible b := by
    simp [isAlphanumeric, isHexDigit, isDigit, isVisible, UInt8.le_iff_toNat_le]; omega
  have listed {bytes : Bytes} (has : bytes.contains b) (visible : Visible bytes := by decide +kernel) :
    isVisible b := visible b (List.contains_iff_mem.mp has)
  simp only [isTokenByte, isPathByte, isUriByte, isAddressByte, Bool.or_eq_true, beq_iff_eq]
  rintro ((is | has) | (has | is | has) | (is | has) | ((is | rfl) | rfl) | is) <;>
    first | exact listed has | exact ranges (by simp [is]) | rfl

theorem Visible.isText (visible : Visible bytes) : isText bytes :=
  List.all_eq_true.mpr fun b mem => (visible_byte b (visible b mem)).1

theorem not_mem_of_all {test : UInt8 → Bool} (all : ∀ b ∈ bytes, test b) (b)
    (fails : test b = false := by decide) : b ∉ bytes := fun mem => by simp [all b mem] at fails

theorem isToken_iff : isToken bytes ↔ bytes ≠ [] ∧ ∀ b ∈ bytes, isTokenByte b := by simp [isToken]

theorem isText_iff : isText bytes ↔ ∀ b ∈ bytes, isTextByte b := List.all_eq_true

theorem visible_token (token : isToken bytes) : Visible bytes := fun b mem =>
  word_byte _ (.inl ((isToken_iff.mp token).2 b mem))

theorem visible_path (path : isPath bytes) : Visible bytes := fun b mem => by
  simp only [isPath, Bool.and_eq_true, List.all_eq_true] at path
  exact word_byte _ (by simp [path.1.2 b mem])

private theorem visible_port (port : isPort bytes) : Visible bytes := by
  cases bytes with
  | nil => nofun
  | cons colon digits =>
    simp only [isPort, Bool.and_eq_true, List.all_eq_true, beq_iff_eq] at port
    exact List.forall_mem_cons.mpr ⟨port.1 ▸ rfl, fun b mem => word_byte _ (by simp [port.2 b mem])⟩

private theorem visible_span {test} (passing : ∀ b, test b = true → isVisible b)
    (rest : Visible (bytes.dropWhile test)) : Visible bytes := by
  rw [← bytes.takeWhile_append_dropWhile (p := test)]
  exact List.forall_mem_append.mpr
    ⟨fun b mem => passing b (List.all_eq_true.mp List.all_takeWhile b mem), rest⟩

private theorem visible_cons (first : bytes.head? = some b) (rest : Visible bytes.tail)
    (visible : isVisible b := by decide) : Visible bytes := by
  obtain ⟨_, rfl⟩ := List.head?_eq_some_iff.mp first
  exact List.forall_mem_cons.mpr ⟨visible, rest⟩

theorem visible_host (host : isHost bytes) : Visible bytes := by
  unfold isHost at host
  split at host <;> simp only [Bool.and_eq_true, beq_iff_eq] at *
  next bracket =>
    exact visible_cons bracket <| visible_span (fun _ is => word_byte _ (by simp [is])) <|
      visible_cons host.1.2 (visible_port host.2)
  · exact visible_span (fun _ is => word_byte _ (by simp [is])) (visible_port host.2)

def lowerByte (b : UInt8) : UInt8 := if b#'A' ≤ b && b ≤ b#'Z' then b + 32 else b

theorem lower_eq : lower = List.map lowerByte := rfl

theorem lower_byte (b) : isVisible (lowerByte b) = isVisible b ∧ isBlank (lowerByte b) = isBlank b ∧
    isTokenByte (lowerByte b) = isTokenByte b ∧ (lowerByte b == b#',') = (b == b#',') ∧
    (lowerByte b == b#'/') = (b == b#'/') ∧ (lowerByte b == b#'[') = (b == b#'[') := by
  unfold lowerByte
  split
  · revert b; refine each_byte ?_; decide +kernel
  · simp

private theorem visible_absolute {scheme} (absolute : isAbsolute scheme bytes)
    (visible : Visible scheme := by decide) : Visible bytes := by
  simp only [isAbsolute, Bool.and_eq_true, beq_iff_eq] at absolute
  rw [← bytes.take_append_drop scheme.length,
    ← (bytes.drop _).takeWhile_append_dropWhile (p := fun b => b != b#'/' && b != b#'?')]
  refine List.forall_mem_append.mpr ⟨fun b mem => ?_, List.forall_mem_append.mpr
    ⟨visible_host absolute.1.2, (List.forall_mem_cons.mp (visible_path absolute.2)).2⟩⟩
  exact (lower_byte b).1 ▸ visible _ (absolute.1.1 ▸ List.mem_map_of_mem (f := lowerByte) mem)

theorem visible_target (target : isTarget bytes) : Visible bytes := by
  simp only [isTarget, Bool.or_eq_true] at target
  rcases target with (path | http) | https
  · exact visible_path path
  · exact visible_absolute http
  · exact visible_absolute https

/-- A fact about `HTTP/1.1` to `HTTP/1.9` is checked for all nine. -/
theorem each_http11 {P : Bytes → Prop} (version : isHttp11 bytes)
    (checked : ∀ minor ∈ b#"123456789", P (b#"HTTP/1." ++ [minor]) := by decide +kernel) : P bytes := by
  obtain ⟨minor, mem, same⟩ := List.any_eq_true.mp version
  exact eq_of_beq same ▸ checked minor mem

theorem visible_http11 (version : isHttp11 bytes) : Visible bytes := each_http11 version

theorem length_http11 (version : isHttp11 bytes) : bytes.length = 8 :=
  each_http11 (P := (·.length = 8)) version

/-! ## Base64 -/

theorem base64Digit_mod (n) : base64Digit n = base64Digit (n % 64) := by simp [base64Digit]

theorem base64Digit_sound (n) : isBase64Digit (base64Digit n) ∧ isVisible (base64Digit n) :=
  base64Digit_mod n ▸ (by decide +kernel :
    ∀ n < 64, isBase64Digit (base64Digit n) ∧ isVisible (base64Digit n)) _ (n.mod_lt (by decide))

theorem visible_base64 (bytes) : Visible (base64 bytes) := by
  have pad : isVisible b#'=' := rfl
  fun_induction base64 bytes <;> simp_all [Visible, base64Digit_sound]

theorem base64_padded (n) (length : bytes.length = 3 * n + 1) : ∃ digits,
    base64 bytes = digits ++ b#"==" ∧ digits.length = 4 * n + 2 ∧ ∀ b ∈ digits, isBase64Digit b := by
  induction n generalizing bytes with
  | zero =>
    obtain ⟨a, rfl⟩ := List.length_eq_one_iff.mp length
    exact ⟨[_, _], rfl, rfl, by simp [base64Digit_sound]⟩
  | succ n ih =>
    match bytes with
    | a :: b :: c :: rest =>
      obtain ⟨digits, same, size, all⟩ := @ih rest (by simp at length; omega)
      exact ⟨_ :: _ :: _ :: _ :: digits, by rw [base64, same]; rfl, by simp; omega,
        by simpa [base64Digit_sound] using all⟩
    | [] | [_] | [_, _] => simp at length <;> omega

private theorem base64Digit_inj {m n} (same : base64Digit m = base64Digit n) : m % 64 = n % 64 := by
  let value (b : UInt8) := if b = 43 then 62 else if b = 47 then 63 else
    if b < 65 then b.toNat + 4 else if b < 97 then b.toNat - 65 else b.toNat - 71
  have inverse : ∀ n < 64, value (base64Digit n) = n := by decide +kernel
  rw [← inverse _ (m.mod_lt (by decide)), ← base64Digit_mod, same, base64Digit_mod,
    inverse _ (n.mod_lt (by decide))]

theorem base64_inj {others : Bytes} (length : bytes.length = others.length)
    (same : base64 bytes = base64 others) : bytes = others := by
  fun_induction base64 bytes generalizing others <;>
    rcases others with _ | ⟨x, _ | ⟨y, _ | ⟨z, others⟩⟩⟩ <;> simp [base64] at length same ⊢
  next a =>
    have := base64Digit_inj same.1; have := base64Digit_inj same.2
    have := a.toNat_lt; have := x.toNat_lt
    exact UInt8.toNat_inj.mp (by omega)
  next a b =>
    have := base64Digit_inj same.1; have := base64Digit_inj same.2.1; have := base64Digit_inj same.2.2
    have := a.toNat_lt; have := x.toNat_lt; have := b.toNat_lt; have := y.toNat_lt
    exact ⟨UInt8.toNat_inj.mp (by omega), UInt8.toNat_inj.mp (by omega)⟩
  next a b c _ ih =>
    obtain ⟨first, second, third, fourth, rest⟩ := same
    have := base64Digit_inj first; have := base64Digit_inj second
    have := base64Digit_inj third; have := base64Digit_inj fourth
    have := a.toNat_lt; have := x.toNat_lt; have := b.toNat_lt; have := y.toNat_lt
    have := c.toNat_lt; have := z.toNat_lt
    exact ⟨UInt8.toNat_inj.mp (by omega), UInt8.toNat_inj.mp (by omega),
      UInt8.toNat_inj.mp (by omega), ih length rest⟩

/-! ## Blanks and commas -/

theorem trim_left {left : Bytes} (blank : ∀ b ∈ left, isBlank b) : trim (left ++ bytes) = trim bytes := by
  rw [trim, List.dropWhile_append_of_pos blank, trim]

theorem trim_right {right : Bytes} (blank : ∀ b ∈ right, isBlank b) :
    trim (bytes ++ right) = trim bytes := by
  have none : right.dropWhile isBlank = [] := by
    simpa using List.dropWhile_append_of_pos (l₂ := []) blank
  rw [trim, List.dropWhile_append]
  split
  next empty => simp [trim, none, List.isEmpty_iff.mp empty]
  · rw [List.reverse_append, List.dropWhile_append_of_pos (by simpa using blank), trim]

theorem trim_space : trim (b#' ' :: bytes) = trim bytes := trim_left (left := b#" ") (by decide)

theorem Visible.trim (visible : Visible bytes) : trim bytes = bytes := by
  have keeps : ∀ {bytes}, Visible bytes → bytes.dropWhile isBlank = bytes
    | [], _ => rfl
    | b :: _, visible => by simp [(visible_byte b (visible b (by simp))).2]
  rw [Handshake.trim, keeps visible, keeps (by simpa [Visible] using visible), List.reverse_reverse]

/-- The elements of one value. -/
def items (value : Bytes) : List Bytes := ((value.splitOn b#',').map trim).filter (!·.isEmpty)

theorem elements_eq (values) : elements values = values.flatMap items := by
  simp only [elements, List.map_flatMap, List.filter_flatMap]; rfl

theorem items_comma (first second) : items (first ++ b#',' :: second) = items first ++ items second := by
  simp [items, List.splitOn_append_cons_self]

theorem items_single (noComma : b#',' ∉ bytes) : items bytes = [trim bytes].filter (!·.isEmpty) := by
  simp [items, List.splitOn_eq_singleton noComma]

theorem items_left {left : Bytes} (blank : ∀ b ∈ left, isBlank b) :
    items (left ++ bytes) = items bytes := by
  have single {bytes} (noComma : b#',' ∉ bytes) : items (left ++ bytes) = items bytes := by
    rw [items_single noComma, items_single (by simp [noComma, not_mem_of_all blank b#',']),
      trim_left blank]
  by_cases comma : b#',' ∈ bytes
  · obtain ⟨first, second, rfl, noComma⟩ := List.eq_append_cons_of_mem comma
    rw [← List.append_assoc, items_comma, items_comma, single noComma]
  · exact single comma

theorem items_right {right : Bytes} (blank : ∀ b ∈ right, isBlank b) :
    items (bytes ++ right) = items bytes := by
  have single {bytes} (noComma : b#',' ∉ bytes) : items (bytes ++ right) = items bytes := by
    rw [items_single noComma, items_single (by simp [noComma, not_mem_of_all blank b#',']),
      trim_right blank]
  by_cases comma : b#',' ∈ bytes
  · obtain ⟨second, first, split, noComma⟩ := List.eq_append_cons_of_mem (List.mem_reverse.mpr comma)
    obtain rfl : bytes = first.reverse ++ b#',' :: second.reverse := by
      simpa using congrArg List.reverse split
    rw [List.append_assoc, List.cons_append, items_comma, items_comma, single (by simpa using noComma)]
  · exact single comma

@[simp] theorem items_trim : items (trim bytes) = items bytes := by
  have blank (bytes : Bytes) := List.all_eq_true.mp (List.all_takeWhile (l := bytes) (p := isBlank))
  rw [trim, ← items_right (right := ((bytes.dropWhile isBlank).reverse.takeWhile isBlank).reverse)
      (fun b mem => blank _ b (List.mem_reverse.mp mem)),
    ← List.reverse_append, List.takeWhile_append_dropWhile, List.reverse_reverse,
    ← items_left (blank bytes), List.takeWhile_append_dropWhile]

theorem items_token (token : isToken bytes) : items bytes = [bytes] := by
  have ⟨filled, all⟩ := isToken_iff.mp token
  simp [items_single (not_mem_of_all all b#','), (visible_token token).trim, filled]

end Wsfuzz.Handshake
