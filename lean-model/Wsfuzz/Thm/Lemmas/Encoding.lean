import Wsfuzz.Spec.Frame
import Wsfuzz.Thm.Kernels.Mask
import Wsfuzz.Thm.Lemmas.Run

/-! Each field of a frame can be read back from its bytes. -/

namespace Wsfuzz

@[simp] theorem length_bigEndian (width n : Nat) : (bigEndian width n).length = width := by
  induction width generalizing n <;> simp [bigEndian, *]

@[simp] theorem ofBigEndian_snoc (bytes : List UInt8) (b : UInt8) :
    ofBigEndian (bytes ++ [b]) = ofBigEndian bytes * 256 + b.toNat := by
  simp [ofBigEndian]

theorem ofBigEndian_bigEndian {width n : Nat} (h : n < 256 ^ width) :
    ofBigEndian (bigEndian width n) = n := by
  induction width generalizing n with
  | zero => simp_all [bigEndian, ofBigEndian]
  | succ width ih =>
    rw [bigEndian, ofBigEndian_snoc, ih (by omega), UInt8.toNat_ofNat']
    omega

theorem ofBigEndian_lt (bytes : List UInt8) : ofBigEndian bytes < 256 ^ bytes.length := by
  induction bytes using snoc_induction with
  | nil => decide
  | snoc bytes b ih => have := b.toNat_lt; simp [Nat.pow_succ]; omega

theorem bigEndian_ofBigEndian (bytes : List UInt8) :
    bigEndian bytes.length (ofBigEndian bytes) = bytes := by
  induction bytes using snoc_induction with
  | nil => rfl
  | snoc bytes b ih =>
    have := b.toNat_lt
    have high : (ofBigEndian bytes * 256 + b.toNat) / 256 = ofBigEndian bytes := by omega
    have low : UInt8.ofNat (ofBigEndian bytes * 256 + b.toNat) = b :=
      UInt8.toNat_inj.mp (by rw [UInt8.toNat_ofNat']; omega)
    rw [List.length_append, List.length_singleton, bigEndian, ofBigEndian_snoc, high, low, ih]

theorem Opcode.toNat_lt (op : Opcode) : op.toNat < 16 := by cases op <;> decide

@[simp] theorem Opcode.ofNat_toNat (op : Opcode) : Opcode.ofNat op.toNat = op := by cases op <;> rfl

theorem Opcode.toNat_ofNat : ∀ n < 16, (Opcode.ofNat n).toNat = n := by decide

@[simp] theorem Opcode.isControl_continuation : Opcode.continuation.isControl = false := rfl
@[simp] theorem Opcode.isControl_text : Opcode.text.isControl = false := rfl
@[simp] theorem Opcode.isControl_binary : Opcode.binary.isControl = false := rfl
@[simp] theorem Opcode.isControl_close : Opcode.close.isControl = true := rfl
@[simp] theorem Opcode.isControl_ping : Opcode.ping.isControl = true := rfl
@[simp] theorem Opcode.isControl_pong : Opcode.pong.isControl = true := rfl

theorem Opcode.defined {op : Opcode} (h : ¬ op.isReserved) :
    op = .continuation ∨ op = .text ∨ op = .binary ∨ op = .close ∨ op = .ping ∨ op = .pong := by
  revert h; cases op <;> decide

theorem LengthForm.lt_bound_shortest {n : Nat} (h : n < 2 ^ 64) : n < (shortest n).bound := by
  fun_cases shortest n <;> simp only [bound] <;> omega

namespace Header

variable (h : Header)

theorem toNat_byte0 : h.byte0.toNat = 128 * h.fin.toNat + 16 * h.rsv.val + h.opcode.toNat := by
  have := h.opcode.toNat_lt
  have := h.fin.toNat_le
  rw [byte0, UInt8.toNat_ofNat']; omega

theorem fin_byte0 : decide (128 ≤ h.byte0.toNat) = h.fin := by
  have := h.opcode.toNat_lt
  rw [toNat_byte0]; cases h.fin <;> simp <;> omega

theorem rsv_byte0 : h.byte0.toNat / 16 % 8 = h.rsv.val := by
  have := h.opcode.toNat_lt
  rw [toNat_byte0]; omega

theorem opcode_byte0 : Opcode.ofNat (h.byte0.toNat % 16) = h.opcode := by
  have := h.opcode.toNat_lt
  rw [show h.byte0.toNat % 16 = h.opcode.toNat by rw [toNat_byte0]; omega, Opcode.ofNat_toNat]

variable {h}

theorem lengthCode_lt (wf : h.WellFormed) : h.lengthCode < 128 := by
  unfold WellFormed at wf
  unfold lengthCode
  split <;> simp_all [LengthForm.bound] <;> omega

theorem toNat_byte1 (wf : h.WellFormed) :
    h.byte1.toNat = 128 * h.key.isSome.toNat + h.lengthCode := by
  have := lengthCode_lt wf
  have := h.key.isSome.toNat_le
  rw [byte1, UInt8.toNat_ofNat']; omega

theorem masked_byte1 (wf : h.WellFormed) : decide (128 ≤ h.byte1.toNat) = h.key.isSome := by
  have := lengthCode_lt wf
  rw [toNat_byte1 wf]; cases h.key.isSome <;> simp <;> omega

theorem lengthCode_byte1 (wf : h.WellFormed) : h.byte1.toNat % 128 = h.lengthCode := by
  have := lengthCode_lt wf
  rw [toNat_byte1 wf]; omega

@[simp] theorem encodeWith_nil : h.encodeWith [] = h.encode := by
  unfold encodeWith; split <;> simp

theorem encodeWith_prefix {xs ys : List UInt8} (hp : xs <+: ys) :
    h.encodeWith xs <+: h.encodeWith ys := by
  obtain ⟨rest, rfl⟩ := hp
  unfold encodeWith; split <;> simp [mask_append]

end Header

@[simp] theorem encodeAll_nil : encodeAll [] = [] := rfl
@[simp] theorem encodeAll_cons (f frames) :
    encodeAll (f :: frames) = f.encode ++ encodeAll frames := rfl

@[simp] theorem encodeAll_append (xs ys) : encodeAll (xs ++ ys) = encodeAll xs ++ encodeAll ys :=
  List.flatMap_append

end Wsfuzz
