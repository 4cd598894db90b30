import Wsfuzz.Thm.Lemmas.Encoding

/-! Bytes can be read as frames in one way only, so "the frames that were sent" means something. -/

namespace Wsfuzz

private theorem Header.eq_of_encode_append {h h' : Header} {xs ys} (wf : h.WellFormed)
    (wf' : h'.WellFormed) (eq : h.encode ++ xs = h'.encode ++ ys) : h = h' := by
  simp only [encode, upToLength, List.cons_append, List.append_assoc, List.cons.injEq] at eq
  obtain ⟨first, second, rest⟩ := eq
  have fin : h.fin = h'.fin := by rw [← fin_byte0, first, fin_byte0]
  have rsv : h.rsv = h'.rsv := Fin.ext (by rw [← rsv_byte0, first, rsv_byte0])
  have opcode : h.opcode = h'.opcode := by rw [← opcode_byte0, first, opcode_byte0]
  have masked : h.key.isSome = h'.key.isSome := by rw [← masked_byte1 wf, second, masked_byte1 wf']
  have code : h.lengthCode = h'.lengthCode := by
    rw [← lengthCode_byte1 wf, second, lengthCode_byte1 wf']
  clear first second
  obtain ⟨_, _, _, length, form, key⟩ := h
  obtain ⟨_, _, _, length', form', key'⟩ := h'
  simp only [WellFormed, lengthCode] at *
  obtain rfl : form = form' := by
    cases form <;> cases form' <;> simp only [LengthForm.bound] at * <;> omega
  obtain ⟨extended, keys⟩ := List.append_inj rest (by simp)
  obtain rfl : length = length' := by
    have := congrArg ofBigEndian extended
    cases form
    · exact code
    all_goals
      rwa [ofBigEndian_bigEndian (by exact wf), ofBigEndian_bigEndian (by exact wf')] at this
  rcases key with _ | ⟨_, _, _, _⟩ <;> rcases key' with _ | ⟨_, _, _, _⟩ <;>
    simp_all [keyBytes, Key.get]

theorem Frame.eq_of_encode_append {f g : Frame} {xs ys} (wf : f.WellFormed) (wg : g.WellFormed)
    (eq : f.encode ++ xs = g.encode ++ ys) : f = g := by
  obtain ⟨h, p⟩ := f
  obtain ⟨h', q⟩ := g
  simp only [encode, Header.encodeWith, List.append_assoc] at eq
  obtain rfl : h = h' := Header.eq_of_encode_append wf.1 wg.1 eq
  have lengths : p.length = q.length := wf.2.trans wg.2.symm
  replace eq := List.append_cancel_left eq
  congr
  split at eq
  · exact List.append_inj_left eq lengths
  next key _ => simpa using congrArg (mask key 0) (List.append_inj_left eq (by simpa))

theorem encodeAll_injective {fs gs : List Frame} (wf : ∀ f ∈ fs, f.WellFormed)
    (wg : ∀ g ∈ gs, g.WellFormed) (eq : encodeAll fs = encodeAll gs) : fs = gs := by
  have nonempty (f : Frame) : f.encode ≠ [] := nofun
  induction fs generalizing gs with
  | nil => cases gs <;> simp_all
  | cons f fs ih =>
    obtain _ | ⟨g, gs⟩ := gs
    · simp_all
    rw [List.forall_mem_cons] at wf wg
    obtain rfl := Frame.eq_of_encode_append wf.1 wg.1 eq
    rw [ih wf.2 wg.2 (List.append_cancel_left eq)]

end Wsfuzz
