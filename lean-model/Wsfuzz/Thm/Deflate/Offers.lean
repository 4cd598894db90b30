import Wsfuzz.Spec.Deflate.Valid
import Wsfuzz.Thm.Handshake.Words

/-! The parser of parameters takes just what `Spells` describes, and the writer writes that. -/

namespace Wsfuzz.Deflate

open Handshake

variable {word element : Bytes} {q : Parameter} {p : Parameters}

def Parameter.all : List Parameter :=
  [.serverNoContextTakeover, .clientNoContextTakeover, .clientMaxWindowBits none] ++
    (List.finRange 8).flatMap fun bits => [.serverMaxWindowBits bits, .clientMaxWindowBits (some bits)]

theorem Parameter.mem_all : q ∈ Parameter.all := by
  rcases q with _ | _ | _ | _ | _ <;> simp [all]

private theorem bits_iff {value bits} : WindowBits.parse value = some bits ↔ unquoted value = bits.digits :=
  ⟨fun found => (eq_of_beq (List.find?_some found :)).symm, fun same => by
    rw [WindowBits.parse, same]; clear same; revert bits; decide +kernel⟩

private theorem parse_iff : Parameter.parse word = some q ↔ partsOf word = q.parts := by
  unfold Parameter.parse partsOf
  generalize (word.splitOn b#'=').map trim = parts
  constructor
  · intro found
    split at found
    · obtain rfl := eq_of_beq (List.find?_some found :)
      rcases List.mem_of_find?_eq_some found with _ | ⟨_, _ | ⟨_, _ | ⟨_, ⟨⟩⟩⟩⟩ <;> rfl
    · obtain ⟨bits, parsed, found⟩ := Option.bind_eq_some_iff.mp found
      obtain rfl := eq_of_beq (List.find?_some found :)
      simp only [List.map, bits_iff.mp parsed]
      rcases List.mem_of_find?_eq_some found with _ | ⟨_, _ | ⟨_, ⟨⟩⟩⟩ <;> rfl
    · cases found
  · rcases parts with _ | ⟨name, _ | ⟨value, _ | _⟩⟩ <;> rcases q with _ | _ | _ | _ | _ <;>
      simp only [Parameter.parts, List.map, List.cons.injEq, reduceCtorEq, and_false, and_true,
        false_imp_iff]
    iterate 3 rintro rfl; rfl
    all_goals rintro ⟨rfl, same⟩; rw [bits_iff.mpr same]; rfl

private theorem parts_inj {other : Parameter} (same : q.parts = other.parts) : q = other :=
  (by decide +kernel : ∀ q ∈ Parameter.all, ∀ other ∈ Parameter.all, q.parts = other.parts → q = other)
    q Parameter.mem_all other Parameter.mem_all same

private theorem add_perm {next} (added : p.add q = some next) : next.toList.Perm (q :: p.toList) := by
  cases q <;> obtain ⟨absent, ⟨⟩⟩ := Option.ite_none_left_eq_some.mp added <;>
    simp only [Bool.not_eq_true, Option.isSome_eq_false_iff, Option.isNone_iff_eq_none] at absent <;>
    simp only [Parameters.toList, absent, if_true, Bool.false_eq_true, if_false, Option.toList, List.map,
      List.append_nil, List.nil_append]
  · exact .refl _
  · exact (List.perm_append_singleton ..).append_right _ |>.append_right _
  · exact (List.perm_append_singleton ..).append_right _
  · exact List.perm_append_singleton ..

private theorem mem_toList : q ∈ p.toList ↔ match q with
    | .serverNoContextTakeover => p.serverNoContextTakeover
    | .clientNoContextTakeover => p.clientNoContextTakeover
    | .serverMaxWindowBits bits => p.serverMaxWindowBits = some bits
    | .clientMaxWindowBits bits => p.clientMaxWindowBits = some bits := by
  cases q <;> simp [Parameters.toList]

private theorem add_none (refused : p.add q = none) : ∃ other ∈ p.toList, other.name = q.name := by
  cases q <;> simp [Parameters.add, Option.ne_none_iff_exists'] at refused
  · exact ⟨.serverNoContextTakeover, mem_toList.mpr refused, rfl⟩
  · exact ⟨.clientNoContextTakeover, mem_toList.mpr refused, rfl⟩
  · exact refused.elim fun bits has => ⟨.serverMaxWindowBits bits, mem_toList.mpr has, rfl⟩
  · exact refused.elim fun bits has => ⟨.clientMaxWindowBits bits, mem_toList.mpr has, rfl⟩

private theorem head_parts : q.parts.head? = some q.name := by rcases q with _ | _ | _ | _ | _ <;> rfl

/-- No parameter is named twice. -/
theorem names_nodup : (p.toList.map (some ·.name)).Nodup := by
  rcases p with ⟨_ | _, _ | _, _ | _, _ | _⟩ <;> exact of_decide_eq_true rfl

private theorem fold_iff (words : List Bytes) (first : Parameters) :
    words.foldlM (fun p word => (Parameter.parse word).bind p.add) first = some p ↔
      (words.map partsOf ++ first.toList.map (·.parts)).Perm (p.toList.map (·.parts)) := by
  induction words generalizing first with
  | nil =>
    refine ⟨fun same => Option.some.inj same ▸ .refl _, fun perm => ?_⟩
    have mem (p : Parameters) (q) : q ∈ p.toList ↔ q.parts ∈ p.toList.map (·.parts) :=
      ⟨List.mem_map_of_mem, fun mem => (List.mem_map.mp mem).elim fun _ h => parts_inj h.2 ▸ h.1⟩
    have same (q) := mem_toList.symm.trans <| (mem first q).trans <|
      perm.mem_iff.trans <| (mem p q).symm.trans mem_toList
    cases first; cases p
    refine congrArg some (Parameters.mk.injEq .. ▸ ⟨?_, ?_, ?_, ?_⟩)
    · exact Bool.eq_iff_iff.mpr (same .serverNoContextTakeover)
    · exact Bool.eq_iff_iff.mpr (same .clientNoContextTakeover)
    · exact Option.ext fun bits => same (.serverMaxWindowBits bits)
    · exact Option.ext fun bits => same (.clientMaxWindowBits bits)
  | cons word words ih =>
    have moves {q next} (parts : partsOf word = q.parts) (added : first.add q = some next) :
        (words.map partsOf ++ next.toList.map (·.parts)).Perm
          ((word :: words).map partsOf ++ first.toList.map (·.parts)) := by
      rw [List.map_cons, parts]
      exact (((add_perm added).map _).append_left _).trans List.perm_middle
    simp only [List.foldlM_cons, Option.bind_eq_bind, Option.bind_eq_some_iff, ih, parse_iff]
    refine ⟨fun ⟨_, ⟨_, parts, added⟩, perm⟩ => (moves parts added).symm.trans perm, fun perm => ?_⟩
    obtain ⟨q, -, parts⟩ := List.mem_map.mp (perm.mem_iff.mp (.head _))
    cases added : first.add q with
    | some next => exact ⟨next, ⟨q, parts.symm, added⟩, (moves parts.symm added).trans perm⟩
    | none =>
      obtain ⟨other, mem, name⟩ := add_none added
      have nodup := (perm.map List.head?).nodup_iff.mpr (by
        simpa only [List.map_map, Function.comp_def, head_parts] using names_nodup)
      refine absurd (List.mem_map.mpr ⟨other.parts, ?_, ?_⟩) (List.nodup_cons.mp nodup).1
      · exact List.mem_append_right _ (List.mem_map_of_mem mem)
      · rw [← parts, head_parts, head_parts, name]

theorem validOffer_iff : validOffer element = some p ↔ Spells element p := by
  rw [validOffer, Option.ite_none_right_eq_some, fold_iff, beq_iff_eq]
  exact and_congr_right' (by rw [show Parameters.toList {} = [] from rfl, List.map_nil, List.append_nil])

/-! ## What is written -/

private theorem encode_facts (q : Parameter) : let word := b#' ' :: q.encode
    b#';' ∉ word ∧ b#',' ∉ word ∧ isText word ∧ isParameter word ∧ partsOf word = q.parts ∧
      q.encode.getLast?.any (!isBlank ·) := by
  have mem := q.mem_all; revert q; decide +kernel

private theorem split_encode (list : List Parameter) {front : Bytes} (plain : b#';' ∉ front) :
    (front ++ list.flatMap (b#"; " ++ ·.encode)).splitOn b#';' = front :: list.map (b#' ' :: ·.encode) := by
  induction list generalizing front with
  | nil => simpa using List.splitOn_eq_singleton plain
  | cons q list ih =>
    rw [List.map_cons, ← ih (encode_facts q).1]
    exact List.splitOn_append_cons_self_of_not_mem plain _

theorem spells_encode : isExtension p.encode ∧ Spells p.encode p := by
  have name : trim extensionToken = extensionToken ∧ isToken extensionToken := by decide +kernel
  have split := split_encode p.toList (front := extensionToken) (by decide +kernel)
  rw [isExtension, Spells, nameOf, Parameters.encode, split]
  simp [name, Function.comp_def, encode_facts]

theorem isText_encode : isText p.encode := by
  rw [Parameters.encode, isText, List.all_append, List.all_flatMap, Bool.and_eq_true]
  exact ⟨by decide +kernel, List.all_eq_true.mpr fun q _ => (encode_facts q).2.2.1⟩

theorem items_encode : items p.encode = [p.encode] := by
  have noComma : b#',' ∉ p.encode := by
    simp only [Parameters.encode, List.mem_append, List.mem_flatMap, not_or, not_exists, not_and]
    exact ⟨by decide +kernel, fun q _ => ⟨by decide, List.not_mem_of_not_mem_cons (encode_facts q).2.1⟩⟩
  have last (list : List Parameter) {front : Bytes} (solid : front.getLast?.any (!isBlank ·)) :
      (front ++ list.flatMap (b#"; " ++ ·.encode)).getLast?.any (!isBlank ·) := by
    induction list generalizing front with
    | nil => simpa using solid
    | cons q list ih =>
      obtain ⟨b, ends, solid⟩ := Option.any_eq_true _ _ |>.mp (encode_facts q).2.2.2.2.2
      rw [List.flatMap_cons, ← List.append_assoc]
      exact ih (by rw [List.getLast?_append, List.getLast?_append, ends]; exact solid)
  obtain ⟨b, ends, solid⟩ := Option.any_eq_true _ _ |>.mp (last p.toList (front := extensionToken) rfl)
  obtain ⟨front, (whole : p.encode = _)⟩ := List.getLast?_eq_some_iff.mp ends
  have trimmed : trim p.encode = p.encode := by
    rw [trim, show p.encode.dropWhile isBlank = p.encode from rfl, whole]
    simp [show isBlank b = false by simpa using solid]
  rw [items_single noComma, trimmed]; rfl

/-- A server's answer is a valid one, and fits the offer. -/
theorem answer_fits (wishes offer : Parameters) :
    (wishes.answer offer).Fits offer ∧ (wishes.answer offer).clientMaxWindowBits ≠ some none := by
  refine ⟨⟨fun asked => by simp [Parameters.answer, asked], fun most (asked : _ = _) => ?_, ?_⟩, ?_⟩
  · simp only [Parameters.answer, asked]
    cases wishes.serverMaxWindowBits
    · exact ⟨_, rfl, Fin.le_refl _⟩
    · exact ⟨_, rfl, (by decide : ∀ a b : WindowBits, WindowBits.min a b ≤ a) _ _⟩
  · exact Option.isSome_of_isSome_bind
  · simp [Parameters.answer, Option.bind_eq_some_iff]

theorem window_le (answer : Parameters) (role) : answer.window role ≤ windowSize :=
  Nat.pow_le_pow_right (n := 2) (j := 15) (by decide) (by omega)

end Wsfuzz.Deflate
