import Wsfuzz.Thm.Lemmas.Encoding

/-! Frames cover all streams: any bytes start a frame, or start with one. -/

namespace Wsfuzz

private theorem exists_split {α} (xs : List α) {n} (h : n ≤ xs.length) :
    ∃ front back, xs = front ++ back ∧ front.length = n :=
  ⟨xs.take n, xs.drop n, by simp, by simp; omega⟩

private theorem exists_byte0 (b : UInt8) : ∃ fin rsv opcode,
    ∀ length form key, Header.byte0 ⟨fin, rsv, opcode, length, form, key⟩ = b := by
  refine ⟨128 ≤ b.toNat, ⟨b.toNat / 16 % 8, by omega⟩, .ofNat (b.toNat % 16), fun _ _ _ => ?_⟩
  have := b.toNat_lt
  rw [← UInt8.toNat_inj, Header.toNat_byte0, Opcode.toNat_ofNat _ (by omega)]
  by_cases h : 128 ≤ b.toNat <;> simp [h] <;> omega

private theorem exists_length {code} (small : code < 128) {bytes : List UInt8}
    (long : 8 ≤ bytes.length) :
    ∃ length form rest, length < LengthForm.bound form ∧
      bytes = bigEndian form.width length ++ rest ∧
      ∀ fin rsv opcode key, Header.lengthCode ⟨fin, rsv, opcode, length, form, key⟩ = code := by
  have extended (form : LengthForm) (le : form.width ≤ 8) :
      ∃ length rest, length < 256 ^ form.width ∧ bytes = bigEndian form.width length ++ rest := by
    obtain ⟨front, rest, rfl, width⟩ := exists_split bytes (Nat.le_trans le long)
    exact ⟨_, rest, width ▸ ofBigEndian_lt front, by rw [← width, bigEndian_ofBigEndian]⟩
  obtain short | rfl | rfl : code < 126 ∨ code = 126 ∨ code = 127 := by omega
  · exact ⟨code, .bits7, bytes, short, rfl, fun _ _ _ _ => rfl⟩
  · obtain ⟨length, rest, lt, eq⟩ := extended .bits16 (by decide)
    exact ⟨length, .bits16, rest, lt, eq, fun _ _ _ _ => rfl⟩
  · obtain ⟨length, rest, lt, eq⟩ := extended .bits64 (by decide)
    exact ⟨length, .bits64, rest, lt, eq, fun _ _ _ _ => rfl⟩

/-- Any fourteen bytes start with a header. -/
theorem exists_header : (bytes : List UInt8) → 14 ≤ bytes.length →
    ∃ (h : Header) (rest : List UInt8), h.WellFormed ∧ bytes = h.encode ++ rest ∧
    bytes.length ≤ rest.length + 14
  | b0 :: b1 :: bytes, long => by
    obtain ⟨fin, rsv, opcode, byte0⟩ := exists_byte0 b0
    obtain ⟨length, form, rest, wf, rfl, code⟩ :=
      exists_length (Nat.mod_lt b1.toNat (by decide : 0 < 128)) (bytes := bytes)
        (by simp at long; omega)
    have width : form.width ≤ 8 := by cases form <;> decide
    have byte1 (key : Option Key) (masked : key.isSome = decide (128 ≤ b1.toNat)) :
        Header.byte1 ⟨fin, rsv, opcode, length, form, key⟩ = b1 := by
      have := b1.toNat_lt
      rw [← UInt8.toNat_inj, Header.toNat_byte1 wf, code, masked]
      by_cases h : 128 ≤ b1.toNat <;> simp [h] <;> omega
    by_cases masked : 128 ≤ b1.toNat
    · match rest, (by simp at long; omega : 4 ≤ rest.length) with
      | k0 :: k1 :: k2 :: k3 :: rest, _ =>
        refine ⟨⟨fin, rsv, opcode, length, form, some ⟨k0, k1, k2, k3⟩⟩, rest, wf, ?_,
          by simp; omega⟩
        simp [Header.encode, Header.upToLength, Header.keyBytes, Key.get, byte0, byte1, masked]
    · refine ⟨⟨fin, rsv, opcode, length, form, none⟩, rest, wf, ?_, by simp; omega⟩
      simp [Header.encode, Header.upToLength, Header.keyBytes, byte0, byte1, masked]

theorem exists_frame (bytes : List UInt8) :
    ∃ f : Frame, f.WellFormed ∧ (f.encode <+: bytes ∨ bytes <+: f.encode) := by
  -- With enough bytes added, a whole frame is there to be parsed.
  obtain ⟨padding, enough⟩ : ∃ padding : List UInt8, padding.length = 2 ^ 64 + 14 :=
    ⟨List.replicate _ 0, List.length_replicate⟩
  obtain ⟨h, rest, wf, eq, long⟩ := exists_header (bytes ++ padding) (by simp; omega)
  have : h.form.bound ≤ 2 ^ 64 := by cases h.form <;> decide
  obtain ⟨wire, rest, rfl, length⟩ := exists_split rest (n := h.length)
    (by rw [List.length_append] at long; unfold Header.WellFormed at wf; omega)
  obtain ⟨payload, size, encodes⟩ :
      ∃ payload, payload.length = wire.length ∧ h.encodeWith payload = h.encode ++ wire := by
    unfold Header.encodeWith
    cases h.key with
    | none => exact ⟨wire, rfl, rfl⟩
    | some key => exact ⟨mask key 0 wire, by simp, by simp⟩
  exact ⟨⟨h, payload⟩, ⟨wf, size.trans length⟩, List.prefix_or_prefix_of_prefix
    ⟨rest, by simp [Frame.encode, encodes, eq]⟩ (List.prefix_append bytes padding)⟩

end Wsfuzz
