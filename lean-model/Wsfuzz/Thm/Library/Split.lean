import Wsfuzz.Spec.Library.Split
import Wsfuzz.Thm.Receiving.Parsing
import Wsfuzz.Thm.Sending.Unique

/-! `split` undoes `encodeAll`. -/

namespace Wsfuzz

variable {h : Header} {f : Frame} {frames : List Frame} {bytes rest : List UInt8}

theorem Header.parse_encode (wf : h.WellFormed) (rest) : parse (h.encode ++ rest) = h := by
  have first : (h.encode ++ rest).getD 0 0 = h.byte0 := rfl
  have second : (h.encode ++ rest).getD 1 0 = h.byte1 := rfl
  have rsv : Fin.ofNat 8 (h.byte0.toNat / 16) = h.rsv := Fin.ext h.rsv_byte0
  have masked : 128 ≤ h.byte1.toNat ↔ h.key.isSome := by simp [← masked_byte1 wf]
  have form : (if h.lengthCode = 126 then .bits16 else if h.lengthCode = 127 then .bits64
      else .bits7) = h.form := by
    unfold WellFormed at wf
    unfold lengthCode
    cases form : h.form <;> simp only [form, LengthForm.bound] at wf <;> grind
  have extended : (List.range' 2 h.form.width).map ((h.encode ++ rest).getD · 0) =
      bigEndian h.form.width h.length := by
    refine List.ext_getElem (by simp) fun i _ inside => ?_
    simp [encode, upToLength, Nat.add_comm 2, List.getElem?_append_left inside,
      List.getElem?_eq_getElem inside]
  have key (i) : (h.encode ++ rest).getD (2 + h.form.width + i) 0 =
      (h.keyBytes ++ rest).getD i 0 := by
    have size : h.upToLength.length = 2 + h.form.width := by simp [upToLength]; omega
    simp [encode, ← size, List.getElem?_append_right]
  simp only [parse, first, second, fin_byte0, rsv, opcode_byte0, lengthCode_byte1 wf, form,
    extended, key, masked]
  clear first second rsv masked form extended key
  obtain ⟨_, _, _, length, form, key⟩ := h
  congr 1
  · cases form
    · rfl
    all_goals exact ofBigEndian_bigEndian wf
  · cases key <;> rfl

theorem Frame.length_encode (wf : f.WellFormed) : f.encode.length = f.frameSize := by
  unfold encode Header.encodeWith Header.frameSize
  split <;> simp [wf.2]

theorem Frame.encode_ne_nil (f : Frame) : f.encode ≠ [] := nofun

theorem Frame.header_parse (wf : f.WellFormed) (rest) :
    Header.parse (f.encode ++ rest) = f.toHeader := by
  rw [encode, Header.encodeWith, List.append_assoc, Header.parse_encode wf.1]

theorem Frame.parse_encode (wf : f.WellFormed) (rest) : parse (f.encode ++ rest) = f := by
  simp only [parse, header_parse wf]
  congr 1
  unfold encode Header.encodeWith
  cases f.key <;> simp [wf.2]

/-- The bytes start with a whole frame exactly when they are as long as their header says. -/
theorem Header.frameSize_le_iff : (parse bytes).frameSize ≤ bytes.length ↔
    ∃ f : Frame, f.WellFormed ∧ f.encode <+: bytes := by
  refine ⟨fun long => ?_, fun ⟨f, wf, rest, eq⟩ => by
    simp [← eq, Frame.header_parse wf, Frame.length_encode wf]⟩
  obtain ⟨h, rest, wf, eq, -⟩ := exists_header (bytes ++ .replicate 14 0) (by simp)
  have padded (i) : (bytes ++ .replicate 14 0).getD i 0 = bytes.getD i 0 := by
    simp only [List.getD_eq_getElem?_getD, List.getElem?_append, List.getElem?_replicate]
    grind
  have parses : parse bytes = h := by
    rw [← parse_encode wf rest, ← eq]; simp only [parse, padded]
  rw [parses, frameSize] at long
  obtain ⟨body, rfl⟩ : h.encode <+: bytes :=
    List.prefix_of_prefix_length_le ⟨rest, eq.symm⟩ (List.prefix_append ..) (by omega)
  have size : (body.take h.length).length = h.length := by simp at long ⊢; omega
  cases key : h.key with
  | none =>
    exact ⟨⟨h, body.take h.length⟩, ⟨wf, size⟩, by
      simp [Frame.encode, encodeWith, key, List.take_prefix]⟩
  | some k =>
    exact ⟨⟨h, mask k 0 (body.take h.length)⟩, ⟨wf, by rw [length_mask, size]⟩, by
      simp [Frame.encode, encodeWith, key, List.take_prefix]⟩

theorem Frame.eq_of_prefix {g : Frame} (wf : f.WellFormed) (wg : g.WellFormed)
    (starts : f.encode <+: g.encode ++ rest) : f = g :=
  starts.elim fun _ => eq_of_encode_append wf wg

theorem noWholeFrame_nil : NoWholeFrame [] := fun f _ starts =>
  f.encode_ne_nil (List.prefix_nil.mp starts)

/-- The bytes are these whole frames, and then less than a frame. -/
structure Splits (bytes : List UInt8) (frames : List Frame) (rest : List UInt8) : Prop where
  eq : bytes = encodeAll frames ++ rest
  wellFormed : ∀ f ∈ frames, f.WellFormed
  short : NoWholeFrame rest

private theorem splits_go {most} (enough : bytes.length ≤ most) :
    Splits bytes (split.go most bytes).1 (split.go most bytes).2 := by
  induction most generalizing bytes with
  | zero =>
    cases List.eq_nil_of_length_eq_zero (Nat.le_zero.mp enough)
    exact ⟨rfl, List.forall_mem_nil _, noWholeFrame_nil⟩
  | succ most ih =>
    simp only [split.go, List.length_take]
    split
    · exact ⟨rfl, List.forall_mem_nil _, fun f wf starts => by
        have := (Header.frameSize_le_iff (bytes := bytes)).mpr ⟨f, wf, starts⟩; omega⟩
    · obtain ⟨f, wf, rest, rfl⟩ := (Header.frameSize_le_iff (bytes := bytes)).mp (by omega)
      have := List.length_pos_iff.mpr f.encode_ne_nil
      have ⟨eq, others, short⟩ := ih (bytes := rest) (by simp at enough; omega)
      simp only [Frame.header_parse wf, Frame.parse_encode wf, ← Frame.length_encode wf,
        List.drop_left]
      exact ⟨by simp [← eq], List.forall_mem_cons.mpr ⟨wf, others⟩, short⟩

theorem splits (bytes) : Splits bytes (split bytes).1 (split bytes).2 := splits_go (Nat.le_refl _)

theorem Splits.nil (s : Splits bytes frames rest) (short : NoWholeFrame bytes) :
    frames = [] ∧ rest = bytes := by
  obtain ⟨rfl, wf, -⟩ := s
  cases frames with
  | nil => exact ⟨rfl, rfl⟩
  | cons f frames => exact absurd (by simp) (short f (wf f (.head _)))

theorem Splits.cons (s : Splits (f.encode ++ bytes) frames rest) (wf : f.WellFormed) :
    ∃ others, frames = f :: others ∧ Splits bytes others rest := by
  obtain ⟨eq, all, short⟩ := s
  cases frames with
  | nil => exact absurd ⟨_, eq⟩ (short f wf)
  | cons g others =>
    rw [List.forall_mem_cons] at all
    rw [encodeAll_cons, List.append_assoc] at eq
    cases Frame.eq_of_encode_append wf all.1 eq
    exact ⟨others, rfl, List.append_cancel_left eq, all.2, short⟩

theorem Splits.append {front} (s : Splits (encodeAll front ++ bytes) frames rest)
    (wf : ∀ f ∈ front, f.WellFormed) :
    ∃ others, frames = front ++ others ∧ Splits bytes others rest := by
  induction front generalizing frames with
  | nil => exact ⟨frames, rfl, s⟩
  | cons f front ih =>
    rw [List.forall_mem_cons] at wf
    rw [encodeAll_cons, List.append_assoc] at s
    obtain ⟨_, rfl, tail⟩ := s.cons wf.1
    exact (ih tail wf.2).imp fun _ => And.imp_left (congrArg _)

theorem split_encodeAll (wf : ∀ f ∈ frames, f.WellFormed) :
    split (encodeAll frames) = (frames, []) := by
  obtain ⟨_, eq, s⟩ := (splits (encodeAll frames ++ [])).append wf
  obtain ⟨rfl, empty⟩ := s.nil noWholeFrame_nil
  simp only [List.append_nil] at eq empty
  exact Prod.ext eq empty

end Wsfuzz
