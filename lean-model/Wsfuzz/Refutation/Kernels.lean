import Wsfuzz.Thm.Kernels

/-! Wrong kernels, and the statements that reject them. -/

namespace Wsfuzz

/-- Starts the key afresh on every piece. -/
def forgetsOffset (key : Key) (_ : Nat) : List UInt8 → List UInt8 := mask key 0

theorem B01_binds : ¬ B01 forgetsOffset := fun h =>
  absurd (h ⟨1, 2, 3, 4⟩ 0 [[0, 0]] [[1], [2]]) (by decide +kernel)

/-- Takes `ED` for any other first byte of three, and so lets surrogates through. -/
def allowsSurrogates (s : Utf8.State) (bytes : List UInt8) : Option Utf8.State :=
  Utf8.feed s (bytes.map fun b => if b = 0xED then 0xEE else b)

theorem B03_binds : ¬ B03 allowsSurrogates := fun h =>
  absurd (h [0xED, 0xA0, 0x80]) (by decide +kernel)

end Wsfuzz
