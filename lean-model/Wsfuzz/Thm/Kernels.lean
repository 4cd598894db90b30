import Wsfuzz.Thm.Kernels.Mask
import Wsfuzz.Thm.Kernels.Utf8

/-! The facts about masking and UTF-8 that the other properties rest on. -/

namespace Wsfuzz

/-- A kernel that is run on a payload piece by piece, each at its own offset. -/
def maskPieces (kernel : Key → Nat → List UInt8 → List UInt8) (key : Key) (offset : Nat) :
    List (List UInt8) → List UInt8
  | [] => []
  | piece :: rest => kernel key offset piece ++ maskPieces kernel key (offset + piece.length) rest

def B01 (kernel : Key → Nat → List UInt8 → List UInt8) : Prop :=
  ∀ key offset (plain masked : List (List UInt8)),
    masked.flatten = maskPieces kernel key offset plain →
    maskPieces kernel key offset masked = plain.flatten

theorem maskPieces_mask (key : Key) (offset : Nat) (pieces : List (List UInt8)) :
    maskPieces mask key offset pieces = mask key offset pieces.flatten := by
  induction pieces generalizing offset with
  | nil => rfl
  | cons piece rest ih => rw [maskPieces, ih, List.flatten_cons, mask_append]

/-- B-01 (5.3). Masking twice gives the bytes back, at any offset, however the bytes are split for
the first pass and however for the second. -/
theorem mask_involutive : B01 mask := by
  intro key offset plain masked h
  rw [maskPieces_mask, h, maskPieces_mask, mask_mask]

/-- The masked "Hello" of section 5.7, cut in two ways. -/
example : [[0x7F], [0x9F, 0x4D, 0x51, 0x58]].flatten =
    maskPieces mask ⟨0x37, 0xFA, 0x21, 0x3D⟩ 0 [[0x48, 0x65, 0x6C], [0x6C, 0x6F]] := by
  decide +kernel

def B03 (validate : Utf8.State → List UInt8 → Option Utf8.State) : Prop :=
  ∀ bytes, (validate .start bytes = some .start ↔ Utf8.Valid bytes) ∧
    (validate .start bytes = none ↔ ¬ Utf8.Viable bytes)

/-- B-03 (8.1). The validator accepts exactly the encodings of rows of Unicode scalar values. It
refuses exactly the rows of bytes that no valid text starts with, and so does it at the first byte
that nothing valid continues. -/
theorem utf8_validate_correct : B03 Utf8.feed := fun bytes =>
  ⟨Utf8.valid_iff.symm, by simp [Utf8.viable_iff]⟩

/-- The euro sign is valid, its first two bytes are only viable, and half a surrogate is neither. -/
example : Utf8.Valid [0xE2, 0x82, 0xAC] ∧ ¬ Utf8.Valid [0xE2, 0x82] ∧ Utf8.Viable [0xE2, 0x82] ∧
    ¬ Utf8.Viable [0xED, 0xA0] := by decide

end Wsfuzz
