import Wsfuzz.Spec.Mask

/-! How `mask` acts on the ways a list is built. -/

namespace Wsfuzz

variable (k : Key) (offset : Nat)

@[simp] theorem mask_nil : mask k offset [] = [] := rfl

@[simp] theorem mask_cons (b : UInt8) (bs : List UInt8) :
    mask k offset (b :: bs) = (b ^^^ k.get offset) :: mask k (offset + 1) bs := by
  simp [mask, Nat.add_assoc, Nat.add_comm 1]

@[simp] theorem length_mask (bs : List UInt8) : (mask k offset bs).length = bs.length :=
  List.length_mapIdx

theorem mask_append (as bs : List UInt8) :
    mask k offset (as ++ bs) = mask k offset as ++ mask k (offset + as.length) bs := by
  simp [mask, List.mapIdx_append, Nat.add_assoc, Nat.add_comm as.length]

@[simp] theorem mask_mask (bs : List UInt8) : mask k offset (mask k offset bs) = bs := by
  induction bs generalizing offset with
  | nil => rfl
  | cons b bs ih => simp [ih, UInt8.xor_assoc]

end Wsfuzz
