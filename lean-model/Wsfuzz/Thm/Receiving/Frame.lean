import Wsfuzz.Thm.Receiving.Header
import Wsfuzz.Thm.Receiving.Payload

/-!
The frame lemma. Feeding a valid frame's bytes is one frame-level step (`takes_valid`), feeding a
fault gives its rule at its last byte (`takes_fault`), and there is no third case
(`Frame.valid_or_fault`).
-/

namespace Wsfuzz

open Receiver

variable {cfg : Config} {ctx : Context} {h : Header} {f : Frame} {body : List UInt8}

/-- Unmasking undoes masking, a byte at a time. -/
theorem Header.encodeWith_snoc (h : Header) (body b) : ∃ wire,
    h.encodeWith (body ++ [b]) = h.encodeWith body ++ [wire] ∧
      Decoder.unmask h body.length wire = b := by
  unfold encodeWith Decoder.unmask
  cases h.key <;> simp [mask_append, UInt8.xor_assoc]

private theorem takes_byte {a} (short : body.length < h.length) (b)
    (takes : Takes cfg ctx.receiver (h.encodeWith body) (settle ⟨.payload h body.length, a⟩)) :
    Takes cfg ctx.receiver (h.encodeWith (body ++ [b]))
      (a.takePayload h.opcode b >>= fun a => settle ⟨.payload h (body.length + 1), a⟩) := by
  obtain ⟨wire, eq, rfl⟩ := h.encodeWith_snoc body b
  simp only [settle, Decoder.ended, if_neg (Nat.ne_of_lt short)] at takes
  exact eq ▸ takes.snoc rfl

theorem takes_body (suits : ctx.Suits cfg) (v : h.Valid ctx) (admits : ctx.Admits h.opcode body)
    (fits : body.length ≤ h.length) : Takes cfg ctx.receiver (h.encodeWith body)
      (settle ⟨.payload h body.length, ctx.assembler h.opcode body⟩) := by
  induction body using snoc_induction with
  | nil => simpa using takes_header suits v
  | snoc body b ih =>
    rw [List.length_append] at fits ⊢
    have takes := takes_byte fits b (ih admits.of_append (by omega))
    rwa [takePayload_assembler v admits.of_append.text, if_neg, if_pos admits.text] at takes
    rintro ⟨close, one, invalid⟩
    have := admits.code close (by simp [one])
    rw [List.take_of_length_le (by simp [one])] at this
    exact invalid this

theorem takes_valid (suits : ctx.Suits cfg) (v : f.Valid ctx) :
    Takes cfg ctx.receiver f.encode (.ok ((ctx.after f).receiver, f.event ctx)) := by
  obtain ⟨header, length, admits, text⟩ := Frame.valid_iff.mp v
  have takes := takes_body suits header admits (Nat.le_of_eq length)
  simp only [settle, Decoder.ended, if_pos length, endFrame_assembler header admits.text,
    if_pos text] at takes
  exact takes

theorem takes_fault (suits : ctx.Suits cfg) {bytes rule} (fault : Fault ctx bytes rule) :
    Takes cfg ctx.receiver bytes (.error rule) := by
  cases fault with
  | header v broken => exact takes_broken_header suits v broken
  | @closeCode h body v close two long invalid =>
    obtain ⟨hi, lo, rfl⟩ : ∃ hi lo, body = [hi] ++ [lo] :=
      match body, two with | [_, _], _ => ⟨_, _, rfl⟩
    have admits : ctx.Admits h.opcode [hi] := ⟨by simp, by simp [close]⟩
    have takes := takes_byte (body := [hi]) long lo (takes_body suits v admits (Nat.le_of_lt long))
    rwa [takePayload_assembler v admits.text, if_pos ⟨close, rfl, invalid⟩] at takes
  | @badByte h body b v admits short invalid =>
    have takes := takes_byte short b (takes_body suits v admits (Nat.le_of_lt short))
    rwa [takePayload_assembler v admits.text, if_neg, if_neg invalid] at takes
    rintro ⟨close, one, -⟩
    exact invalid (by simp [close, List.drop_of_length_le, one])
  | @cutCharacter h body v admits length fin invalid =>
    have takes := takes_body suits v admits (Nat.le_of_eq length)
    have ends := endFrame_assembler (f := ⟨h, body⟩) v admits.text
    rw [if_neg fun valid => invalid (valid fin)] at ends
    simp only [settle, Decoder.ended, if_pos length, ends] at takes
    exact takes

/-- A payload that is not admitted has a first offending byte. -/
theorem fault_of_not_admits (sound : ctx.Sound) (v : h.Valid ctx) (fits : body.length ≤ h.length)
    (offends : ¬ ctx.Admits h.opcode body) : ∃ bytes, bytes <+: h.encodeWith body ∧
      (Fault ctx bytes .badUtf8 ∨ Fault ctx bytes .badCloseCode ∧
        h.opcode = .close ∧ 2 ≤ body.length ∧ ¬ ValidCloseCode (ofBigEndian (body.take 2))) := by
  by_cases code : h.opcode = .close ∧ 2 ≤ body.length ∧ ¬ ValidCloseCode (ofBigEndian (body.take 2))
  · exact ⟨_, Header.encodeWith_prefix (List.take_prefix 2 body),
      .inr ⟨.closeCode v code.1 (by simp; omega) (by omega) code.2.2, code⟩⟩
  suffices ∃ bytes, bytes <+: h.encodeWith body ∧ Fault ctx bytes .badUtf8 from
    this.imp fun _ => And.imp_right .inl
  induction body using snoc_induction with
  | nil => exact absurd (sound.admits_nil _) offends
  | snoc body b ih =>
    rw [List.length_append] at fits
    by_cases admits : ctx.Admits h.opcode body
    · exact ⟨_, List.prefix_refl _,
        .badByte v admits fits fun viable => offends ⟨by simpa using code, viable⟩⟩
    · obtain ⟨bytes, pre, fault⟩ := ih (by omega) admits fun ⟨close, two, invalid⟩ =>
        code ⟨close, by simp; omega, by rwa [List.take_append_of_le_length two]⟩
      exact ⟨bytes, pre.trans (Header.encodeWith_prefix (List.prefix_append ..)), fault⟩

/-- An invalid frame with a valid header has a fault in its text or its close code. -/
theorem fault_in_payload (sound : ctx.Sound) (v : f.toHeader.Valid ctx)
    (length : f.payload.length = f.length) (invalid : ¬ f.Valid ctx) : ∃ bytes, bytes <+: f.encode ∧
      (Fault ctx bytes .badUtf8 ∨ Fault ctx bytes .badCloseCode ∧ f.opcode = .close ∧
        2 ≤ f.payload.length ∧ ¬ ValidCloseCode (ofBigEndian (f.payload.take 2))) := by
  by_cases admits : ctx.Admits f.opcode f.payload
  · have cut : f.fin ∧ ¬ Utf8.Valid (ctx.text f.opcode f.payload) := by
      simpa [Frame.valid_iff, v, length, admits] using invalid
    exact ⟨_, List.prefix_refl _, .inl (.cutCharacter v admits length cut.1 cut.2)⟩
  · exact fault_of_not_admits sound v (Nat.le_of_eq length) admits

theorem Header.upTo_prefix (rule body) : h.upTo rule <+: h.encodeWith body := by
  unfold upTo; split <;> simp [encodeWith, encode, upToLength]

theorem Frame.valid_or_fault (sound : ctx.Sound) (wf : f.WellFormed) :
    f.Valid ctx ∨ ∃ bytes rule, bytes <+: f.encode ∧ Fault ctx bytes rule := by
  refine Decidable.or_iff_not_imp_left.mpr fun invalid => ?_
  by_cases header : f.toHeader.Valid ctx
  · obtain ⟨bytes, pre, fault | ⟨fault, -⟩⟩ := fault_in_payload sound header wf.2 invalid <;>
      exact ⟨bytes, _, pre, fault⟩
  · obtain ⟨_, broken⟩ := Classical.not_forall_not.mp header
    obtain ⟨rule, before, broken⟩ := Header.first_broken wf.1 broken
    exact ⟨_, rule, Header.upTo_prefix .., .header before broken⟩

end Wsfuzz
